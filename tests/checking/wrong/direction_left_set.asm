global main
main:	std
	xor eax, eax
	ret ; BLAME broken-convention
