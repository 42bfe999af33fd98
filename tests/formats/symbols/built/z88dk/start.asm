        PUBLIC l_gint
        EXTERN _main

        SECTION code_crt
        ORG $8000
start:  jp _main
        SECTION code_compiler
        SECTION code_library
l_gint: ld a,(hl)               ; what compiled code calls to read an int
        inc hl
        ld h,(hl)
        ld l,a
        ret
        SECTION bss_compiler
