	.globl main
work:	pushl %ebx
	pushl %esi
	popl %ebx
	popl %esi
	ret /* BLAME broken-convention */
main:	pushl %ebx
	movl $5, %ebx
	call work
	popl %ebx
	ret
