; A Multiboot kernel that only powers off: what QEMU and its firmware cost by themselves.

MAGIC equ 0x1BADB002
FLAGS equ 1 << 16                       ; a flat binary, whose header says where to load it

bits 32
org 0x100000

header:
    dd MAGIC, FLAGS, -(MAGIC + FLAGS)
    dd header, header, 0, 0, start

start:
    mov dx, 0x604
    mov ax, 0x2000
    out dx, ax
    hlt
