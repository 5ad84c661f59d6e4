global main
main:   push 0x1234567
        ret
