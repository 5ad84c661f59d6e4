global main
work:	mov dword [esp], 0
	ret ; BLAME broken-convention
main:	call work
	ret
