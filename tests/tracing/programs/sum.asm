global _start

section .text
sum:
    push ebp
    mov ebp, esp
    mov ecx, [ebp + 8]
    xor eax, eax
again:
    add eax, ecx
    loop again
    pop ebp
    ret

_start:
    push 3
    call sum
    mov ebx, eax
    mov eax, 1
    int 0x80
