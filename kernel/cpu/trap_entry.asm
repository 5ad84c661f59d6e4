; Every way into the kernel: exceptions, interrupts and int 0x80. Each stub completes a
; struct trap_frame (trap.h) on the kernel stack, and trap() gets its address.

KERNEL_DATA equ 0x68                    ; as in segments.h

extern trap
global trap_stubs, trap_syscall, trap_call, trap_return

section .text

; %rep repeats these lines for each vector, so each has a stub that pushes its own number.
; The CPU pushes an error code for some exceptions (Intel SDM 3A, table 6-1); the rest get a 0.
%assign vector 0
%rep 48
trap_stub_%+vector:
%if !(vector == 8 || (vector >= 10 && vector <= 14) || vector == 17 || vector == 21)
    push 0
%endif
    push vector
    jmp trap_common
%assign vector vector + 1
%endrep

trap_syscall:
    push eax                            ; the call's number, kept in case it has to be restarted
    push 0x80

trap_common:
    push ds
    push es
    push fs
    push gs
    pushad
    mov eax, KERNEL_DATA
    mov ds, eax
    mov es, eax
    cld                                 ; C assumes it, and the program may have said std
trap_call:
    push esp                            ; the address of the frame, which is now complete
    call trap
    add esp, 4

trap_return:
    popad
    pop gs
    pop fs
    pop es
    pop ds
    add esp, 8                          ; the vector and the error code
    iret

section .rodata
trap_stubs:
%assign vector 0
%rep 48
    dd trap_stub_%+vector
%assign vector vector + 1
%endrep

section .note.GNU-stack noalloc noexec nowrite progbits
