; game.sld is from: sjasmplus --sld=game.sld game.asm
        DEVICE ZXSPECTRUM128

        MACRO page bank
        ld a,$10+bank
        ld bc,$7FFD
        out (c),a
        ENDM

        ORG $8000
start:  page 1
        call music_play
        page 3
        call level_draw
        ld hl,$9000
        ld de,$9001
        ld bc,10000
        ldir
        ld b,3
        djnz $
        ei
        halt
        call $6000              ; a delay, which has no source
done:   jr done

bump:   inc (hl)
        ret

        ORG $8181
tick:   ei
        ret

        MMU 3,1,$C000
music_play:
        ld hl,beat
        call bump
        ret
beat:   db 0
title:  db "Overture"

        MMU 3,3,$C000
level_draw:
        ld hl,rows
        call bump
        ret
rows:   db 10

        SAVESNA "game.sna",start
