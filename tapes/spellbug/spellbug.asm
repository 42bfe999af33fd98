; The screen-vanish routine of Spellbug, zxemu's re-creation of the 1984 game.
;
; Each call slides the dots of every character one place out of its cell.
; Eight calls leave the screen empty.

SCREEN          equ 4000h
ATTRIBUTES      equ 5800h

        org 65000

vanish: ld hl,SCREEN
wear:   bit 0,h                 ; odd pixel lines go one way, and even lines the other
        jr z,left
        srl (hl)
        jr next
left:   sla (hl)
next:   inc hl
        ld a,h
        cp high ATTRIBUTES
        jr nz,wear
        ret
