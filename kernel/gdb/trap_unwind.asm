; Tells a debugger how to get past a trap frame, so that a backtrace runs on from the kernel into
; the code that trapped. gcc writes such call-frame information for C; nasm writes none.
; The format is that of DWARF 4, section 6.4. Nothing here is loaded into the machine.

extern trap_return

DW_CFA_def_cfa        equ 0x0C
DW_CFA_def_cfa_offset equ 0x0E
DW_CFA_val_expression equ 0x16
DW_CFA_advance_loc    equ 0x40
DW_CFA_offset         equ 0x80
DW_OP_deref           equ 0x06
DW_OP_dup             equ 0x12
DW_OP_over            equ 0x14
DW_OP_and             equ 0x1A
DW_OP_minus           equ 0x1C
DW_OP_bra             equ 0x28
DW_OP_eq              equ 0x29
DW_OP_ne              equ 0x2E
DW_OP_lit0            equ 0x30

ESP_NUMBER equ 4                        ; DWARF's numbers for the registers
EIP_NUMBER equ 8

ESP_FIELD  equ 68                       ; offsets in struct trap_frame (trap.h)
CS_FIELD   equ 60
VECTOR_FIELD equ 48
DOUBLE_FAULT equ 8
AFTER_CALL equ 4                        ; the last byte of `call trap`, and `add esp, 4`

; Addresses are counted from the trap frame's esp field, the "canonical frame address".
%macro saved_at 2                       ; a register's number, and its field's offset
    db DW_CFA_offset + %1, (ESP_FIELD - %2) / 4
%endmacro

section .debug_frame noalloc progbits align=4

rules:
    dd .end - $ - 4, -1
    db 1, "zS", 0                       ; S: eip was interrupted, and is not a return address
    db 1, -4 & 0x7F, EIP_NUMBER
    db 0                                ; z: the size of the further data, of which there is none
    db DW_CFA_def_cfa, ESP_NUMBER, ESP_FIELD + 4
    saved_at 7, 0                       ; edi
    saved_at 6, 4                       ; esi
    saved_at 5, 8                       ; ebp
    saved_at 3, 16                      ; ebx
    saved_at 2, 20                      ; edx
    saved_at 1, 24                      ; ecx
    saved_at 0, 28                      ; eax
    saved_at EIP_NUMBER, 56
    saved_at 9, 64                      ; eflags

    ; esp is saved only on a trap from ring 3, and on a double fault:
    ; esp = (cs & 3) == 0 && vector != DOUBLE_FAULT ? &field : field
    db DW_CFA_val_expression, ESP_NUMBER, .esp_end - $ - 3
    db DW_OP_dup, DW_OP_lit0 + ESP_FIELD - CS_FIELD, DW_OP_minus, DW_OP_deref
    db DW_OP_lit0 + 3, DW_OP_and, DW_OP_lit0, DW_OP_eq
    db DW_OP_over, DW_OP_lit0 + ESP_FIELD - VECTOR_FIELD, DW_OP_minus, DW_OP_deref
    db DW_OP_lit0 + DOUBLE_FAULT, DW_OP_ne, DW_OP_and
    db DW_OP_bra, 1, 0
    db DW_OP_deref
.esp_end:
    align 4, db 0
.end:

where_they_hold:
    dd .end - $ - 4, rules
    dd trap_return - AFTER_CALL, AFTER_CALL + 1
    db 0                                ; no further data here either
    db DW_CFA_advance_loc + AFTER_CALL
    db DW_CFA_def_cfa_offset, ESP_FIELD ; trap's argument has been popped
    align 4, db 0
.end:

section .note.GNU-stack noalloc noexec nowrite progbits
