global _start

section .text
greeting: db "hello", 10

down:
    dec ecx
    jz .done
    call down
.done:
    ret

_start:
    mov ecx, 3
    call down
    mov eax, 4
    mov ebx, 1
    mov ecx, greeting
    mov edx, 6
    int 0x80
    mov eax, 4
    mov ecx, .more
    int 0x80
    mov eax, 1
    xor ebx, ebx
    int 0x80
.more: db "again", 10
