; A recursive function, called as C would call it. Step through it to watch the frames.
        global  main
        extern  printf

        section .rodata
format: db      "4! = %d", 10, 0

        section .text
factorial:
        push    ebp
        mov     ebp, esp
        mov     eax, [ebp + 8]
        cmp     eax, 1
        jle     .done
        dec     eax
        push    eax
        call    factorial
        add     esp, 4
        imul    eax, [ebp + 8]
.done:  pop     ebp
        ret

main:   push    ebp
        mov     ebp, esp
        push    4
        call    factorial
        add     esp, 4
        push    eax
        push    format
        call    printf
        add     esp, 8
        xor     eax, eax
        pop     ebp
        ret
