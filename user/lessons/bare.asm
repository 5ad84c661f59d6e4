; A whole program with no C library: the stack that the kernel hands over, system calls by
; int 0x80, and an activation record built by hand.
        global _start

SYS_EXIT  equ 1
SYS_WRITE equ 4
STDOUT    equ 1

; Prints a piece of text, which it keeps among the constants.
%macro say 1
        section .rodata
%%text: db %1, 0
        section .text
        push %%text
        call print_text
        add esp, 4
%endmacro

; Prints a word in hexadecimal.
%macro say_hex 1
        push dword %1
        call print_hex
        add esp, 4
%endmacro

; Prints the start of a row: an address, the word that is there, and a label.
%macro row 2
        lea edi, %1
        say "  "
        say_hex edi
        say "  "
        say_hex [edi]
        say {"  ", %2}
%endmacro

        section .text
_start:                                 ; nobody called this: there is no return address
        mov esi, esp
        xor ebp, ebp                    ; a saved ebp of 0 ends the chain of frames
        say `== 1. The stack that the kernel made, from esp upward ==\n`
        say `  address     holds\n`
        row [esi], `argc\n`
        add esi, 4
.argument:
        cmp dword [esi], 0
        je .arguments_end
        row [esi], "argv[] -> "
        call print_pointed_at
        add esi, 4
        jmp .argument
.arguments_end:
        row [esi], `NULL ends the arguments\n`
        add esi, 4
.variable:
        cmp dword [esi], 0
        je .variables_end
        row [esi], "envp[] -> "
        call print_pointed_at
        add esi, 4
        jmp .variable
.variables_end:
        row [esi], `NULL ends the environment\n`

        say `\n== 2. A system call ==\n`
        say `The program puts the number of the call in the register eax, and the arguments\n`
        say `in ebx, ecx and edx. Then it runs int 0x80.\n`
        mov eax, SYS_WRITE
        mov ebx, STDOUT
        mov ecx, greeting
        mov edx, greeting.end - greeting
        int 0x80
        mov esi, eax
        say "The kernel returns the result in eax. It wrote "
        say_hex esi
        say ` bytes.\n`

        say `\n== 3. A frame built by hand, for subtract(9, 4) ==\n`
        push 4                          ; the caller pushes the arguments, the last one first
        push 9
        call subtract                   ; this pushes the return address
        add esp, 8                      ; and the caller takes them off again
        mov esi, eax
        say "The result came back in eax: "
        say_hex esi
        say `\n`

        mov eax, SYS_EXIT               ; _start cannot return, so it must call exit
        xor ebx, ebx
        int 0x80

subtract:
        push ebp                        ; the prologue: save the caller's ebp,
        mov ebp, esp                    ; mark this frame,
        sub esp, 4                      ; and make room for one local
        mov eax, [ebp + 8]
        sub eax, [ebp + 12]
        mov [ebp - 4], eax
.show:
        push edi                        ; row uses it, and it is the caller's
        row [ebp + 12], `ebp+12  second argument\n`
        row [ebp + 8], `ebp+8   first argument\n`
        row [ebp + 4], `ebp+4   return address, in _start\n`
        row [ebp], `ebp     saved ebp: 0, since _start has no frame\n`
        row [ebp - 4], `ebp-4   local: the difference\n`
        pop edi
        mov eax, [ebp - 4]
        mov esp, ebp                    ; the epilogue: drop the locals,
        pop ebp                         ; go back to the caller's frame,
        ret                             ; and pop the return address into eip

; Prints the string that the word at esi points at.
print_pointed_at:
        push dword [esi]
        call print_text
        add esp, 4
        say `\n`
        ret

; print_text(string)
print_text:
        push ebx
        mov ecx, [esp + 8]
        mov edx, -1
.measure:
        inc edx
        cmp byte [ecx + edx], 0
        jne .measure
        mov eax, SYS_WRITE
        mov ebx, STDOUT
        int 0x80
        pop ebx
        ret

; print_hex(word)
print_hex:
        mov edx, [esp + 4]
        mov ecx, 8
.digit:
        mov eax, edx
        and eax, 15
        mov al, [digits + eax]
        mov [number + 1 + ecx], al
        shr edx, 4
        loop .digit
        push number
        call print_text
        add esp, 4
        ret

        section .rodata
digits: db "0123456789abcdef"
greeting: db `  write(1, this line, its length)\n`
.end:

        section .data
number: db "0x00000000", 0

        section .note.GNU-stack noalloc noexec nowrite progbits
