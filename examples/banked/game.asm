; A 128K game in outline. Its music and its levels share the addresses from C000, in two banks.
; Build it with:  sjasmplus --fullpath --sld=game.sld game.asm

        DEVICE ZXSPECTRUM128

PAGING_PORT     EQU $7FFD
BASIC_ROM       EQU $10         ; the bit that keeps the 48K ROM, with its interrupt routine, in
MUSIC_BANK      EQU 1
LEVEL_BANK      EQU 3

        ORG $8000

start:  ld sp,$C000
        xor a
        call show_level
        ei
.frame: halt
        call play_music
        jr .frame

; Draws level A.
show_level:
        ld e,a
        ld a,LEVEL_BANK
        call page_in
        ld a,e
        jp level_draw

play_music:
        ld a,MUSIC_BANK
        call page_in
        jp music_play

; Puts bank A at C000.
page_in:
        or BASIC_ROM
        ld bc,PAGING_PORT
        out (c),a
        ret

        SLOT 3
        PAGE MUSIC_BANK
        ORG $C000
        INCLUDE "music.asm"

        PAGE LEVEL_BANK
        ORG $C000
        INCLUDE "level.asm"

        SAVESNA "game.sna",start
