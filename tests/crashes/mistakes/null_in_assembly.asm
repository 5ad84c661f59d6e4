global _start
_start: mov eax, 0
        mov ebx, [eax + 8] ; // here
