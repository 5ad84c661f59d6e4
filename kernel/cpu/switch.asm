; void switch_stack(uint32_t *saved_esp, uint32_t next_esp)
;
; Returns on another kernel stack, into whoever last called it there. Only the registers that a
; callee must preserve are saved: to C, this is an ordinary call that takes a long time.

global switch_stack

section .text
switch_stack:
    mov eax, [esp + 4]
    mov edx, [esp + 8]
    push ebp
    push ebx
    push esi
    push edi
    mov [eax], esp
    mov esp, edx
    pop edi
    pop esi
    pop ebx
    pop ebp
    ret

section .note.GNU-stack noalloc noexec nowrite progbits
