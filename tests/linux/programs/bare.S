# A program with no C library. It writes out the registers that it started with.
    .globl _start
_start:
    pushf
    pusha
    mov %esp, %esi
    mov $9, %edi
next_word:
    lodsl
    mov $line + 7, %ecx
next_digit:
    mov %eax, %edx
    and $15, %edx
    mov digits(%edx), %dl
    mov %dl, (%ecx)
    shr $4, %eax
    dec %ecx
    cmp $line, %ecx
    jae next_digit
    mov $4, %eax                        # write(1, line, 9)
    mov $1, %ebx
    mov $line, %ecx
    mov $9, %edx
    int $0x80
    dec %edi
    jnz next_word
    mov $1, %eax                        # exit(0)
    xor %ebx, %ebx
    int $0x80

    .data
digits: .ascii "0123456789abcdef"
line:   .ascii "........\n"
