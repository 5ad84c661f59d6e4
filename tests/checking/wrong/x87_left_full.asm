global main
half:	fld1
	fld1
	ret ; BLAME broken-convention
main:	call half
	ret
