        DEVICE ZXSPECTRUM128
LIVES   EQU 3
BUFFER  EQU $8004               ; a constant that looks like an address in main

        MACRO page bank
        ld a,$10+bank
        ld bc,$7FFD
        out (c),a
        ENDM

        STRUCT Sprite
x       BYTE
y       BYTE
        ENDS

        ORG $8000
main:
        page 1
        call music_play
        page 3
        call level.draw
        ret
score:  dw 0
hero    Sprite 1,2

        MMU 3,1,$C000
music_play:
        ld b,LIVES
.note:  djnz .note
        xor a : ret

        INCLUDE "parts/level.asm"
