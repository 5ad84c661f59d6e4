; Frames made by hand: with ebp, with `enter` and with neither, and labels inside functions.
global _start

section .text
_start:
    call start
    mov eax, 1
    xor ebx, ebx
    int 0x80

start:
    push ebp
    mov ebp, esp
    push esi
    mov esi, 2
.again:
    push esi
    call entered
    dec esi
    jnz .again
    pop esi
    pop ebp
    xor eax, eax
    ret

entered:
    enter 8, 0
    call frameless
    leave
    ret 4

frameless:
    push ebx
    sub esp, 8
    mov ebx, 5
.done:
    add esp, 8
    pop ebx
    ret

section .note.GNU-stack noalloc noexec nowrite progbits
