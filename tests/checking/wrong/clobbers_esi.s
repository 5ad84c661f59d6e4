	.globl main
length:	movl 4(%esp), %esi
	xorl %eax, %eax
	ret /* BLAME broken-convention */
main:	pushl $0
	call length
	addl $4, %esp
	ret
