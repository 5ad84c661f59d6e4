	.text
	.globl seven
seven:
	movl $7, %ebx
	movl %ebx, %eax
	ret # BLAME broken-convention
