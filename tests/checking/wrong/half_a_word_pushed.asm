global main
extern putchar
main:	push word 65
	call putchar ; BLAME broken-convention
	add esp, 2
	ret
