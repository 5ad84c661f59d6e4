global main
work:	pop eax
	ret ; BLAME broken-convention
main:	push 1
	call work
	add esp, 4
	ret
