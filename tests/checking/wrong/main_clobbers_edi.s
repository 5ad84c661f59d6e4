	.globl main
main:	movl $1, %edi
	xorl %eax, %eax
	ret /* BLAME broken-convention */
