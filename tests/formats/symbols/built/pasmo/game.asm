        include "sizes.inc"
        org 8000h
start   proc
        local again
        ld b,LIVES
again:  djnz again
        endp
finish  equ $
        ret
