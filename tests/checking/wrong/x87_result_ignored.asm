global main
one:	fld1
	ret
main:	call one
	call one ; BLAME broken-convention
	ret
