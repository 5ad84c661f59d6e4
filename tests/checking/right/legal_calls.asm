global main
extern printf, qsort
section .data
format:	db "%d %d %d", 10, 0
numbers: dd 3, 1, 2
section .text
add2:	mov eax, [esp + 4]	; stdcall
	add eax, [esp + 8]
	ret 8
tail:	jmp seven
seven:	mov eax, 7
	ret
find_eip: mov ebx, [esp]
	ret
one:	fld1
	ret
order:	mov eax, [esp + 4]
	mov edx, [esp + 8]
	mov eax, [eax]
	sub eax, [edx]
	ret
down:	dec eax
	jz .done
	call down
.done:	ret
main:	push ebx
	push esi
	push edi
	call .here
.here:	pop esi
	sub esi, .here
	call find_eip
	call one
	fstp st0
	mov eax, 70000
	call down
	push 1
	push 2
	call add2
	lea edi, [eax + esi]
	push order
	push 4
	push 3
	push numbers
	call qsort
	add esp, 16
	mov ecx, tail
	call ecx
	push dword [numbers]
	push eax
	push edi
	push format
	call printf
	add esp, 16
	pop edi
	pop esi
	pop ebx
	xor eax, eax
	ret
