global _start
_start: mov eax, 1
        xor eax, eax
