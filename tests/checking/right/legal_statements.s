	.globl main
text:	.string "ret; call x"	# call; ret
ret_value: movl $3, %eax; rep ret
main:	subl $8, %esp; call 1f
1:	popl %eax /* ret */
	pushl $text; calll puts
	addl $12, %esp
	call ret_value
	retl
