; Instructions that students write and gcc does not, for the test of the two decoders.
start:  pusha
        popa
        pushf
        popf
        enter   16, 0
        leave
        ret     8
        rep ret
        rep movsb
        rep movsd
        rep stosd
        repe cmpsb
        repne scasb
        lodsb
        stosw
        cld
        std
        loop    start
        loopne  start
        jecxz   start
        jc      start
        jnz     start
        call    start
        call    eax
        call    [ebx + 4]
        jmp     [eax * 4 + 0x8049000]
        int     0x80
        int3
        hlt
        cli
        in      al, dx
        out     0x80, al
        xchg    eax, ebx
        xchg    [esi], ecx
        lock inc dword [eax]
        lock cmpxchg [edx], ecx
        mov     ax, [gs:0x14]
        mov     al, -1
        mov     word [ebp - 2], -300
        mov     dword [esp], -1
        mov     eax, 0xdeadbeef
        mov     eax, [0x804c000]
        mov     ds, ax
        movzx   eax, byte [esi + ecx]
        movsx   edx, word [edi + ecx * 2 - 6]
        push    -1
        push    word 7
        push    dword [ebp + 8]
        pop     dword [ebx]
        add     esp, -128
        and     esp, -16
        and     al, 0xf0
        cmp     byte [eax], -1
        cmp     eax, -2
        test    eax, 0x80000000
        shl     eax, 1
        sar     dword [ebx], 1
        shr     edx, cl
        rol     al, 3
        shld    eax, edx, 4
        mul     ebx
        imul    eax, [ebp + 8], 10
        idiv    dword [ebp + 12]
        div     cl
        neg     eax
        not     byte [eax]
        cdq
        cbw
        cwde
        bswap   eax
        bt      eax, 3
        bsf     eax, ebx
        setg    al
        cmovl   eax, edx
        lea     esp, [esp - 12]
        fld     qword [ebp + 8]
        fld     st1
        fld1
        faddp
        fmul    st0, st2
        fstp    tword [eax]
        fistp   dword [esp]
        fnstcw  [esp + 2]
        movss   xmm0, [eax]
        movsd   [esp], xmm1
        movaps  [esp], xmm0
        cpuid
        rdtsc
        ud2
        nop
