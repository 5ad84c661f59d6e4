global main
main:   mov edx, 100
        mov ecx, 10
        div ecx ; // here
