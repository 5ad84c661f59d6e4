# Every function is balanced, though the label `done` is followed by a pop and a ret.
	.text
	.globl main
count:	pushl %ebx
	movl $3, %ebx
again:	decl %ebx
	jnz again
done:	popl %ebx
	ret
main:	call count
	movl $halt, %eax
	jmp *%eax
	.data
halt:	.byte 0x0f, 0x0b
