	.globl main
work:	pushl %ebp
	movl %esp, %ebp
	addl $4, %esp
	ret /* BLAME broken-convention */
main:	call work
	ret
