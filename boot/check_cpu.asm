; Stops with a message on a CPU that is too old. It runs before paging is on (entry.asm).

%define PHYSICAL(address) ((address) - 0xC0000000)

EFLAGS_ID       equ 1 << 21             ; can be changed only if there is a cpuid instruction
NEEDED_FEATURES equ 1 << 0 | 1 << 3 | 1 << 4 | 1 << 15 | 1 << 24 ; x87, 4 MB, rdtsc, cmov, fxsave

global check_cpu

section .text
; Returns only if this CPU can run the kernel's C code and glibc.
check_cpu:
    pushfd
    mov ecx, [esp]
    xor dword [esp], EFLAGS_ID
    popfd
    pushfd
    pop eax
    cmp eax, ecx
    je .too_old
    mov eax, 1
    cpuid
    not edx
    test edx, NEEDED_FEATURES
    jnz .too_old
    ret

.too_old:
    mov esi, PHYSICAL(too_old_message)
    mov edi, 0xB8000                    ; the VGA screen
    mov ah, 0x07                        ; grey on black
.next_character:
    mov dx, 0x3F8 + 5                   ; COM1: wait until it can take a byte
    in al, dx
    test al, 0x20
    jz .next_character
    lodsb
    mov dx, 0x3F8
    out dx, al
    cmp al, ' '
    jb .unprintable
    stosw
.unprintable:
    cmp byte [esi], 0
    jne .next_character
    mov dx, 0x604                       ; power off, as kernel/devices/power.c does
    mov ax, 0x2000
    out dx, ax
.halt:
    hlt
    jmp .halt

section .rodata
too_old_message:
    db 13, 10, "cutaway: this CPU is too old: a Pentium II or later is needed", 13, 10, 0

section .note.GNU-stack noalloc noexec nowrite progbits
