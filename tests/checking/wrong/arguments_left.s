	.globl main
main:	pushl $text
	call puts
	ret /* BLAME broken-convention */
text:	.string "hi"
