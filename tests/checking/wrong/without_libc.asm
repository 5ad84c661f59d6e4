global _start
work:	mov ebx, 3
.done:	ret ; BLAME broken-convention
_start:	call work
	mov eax, 1
	int 0x80
