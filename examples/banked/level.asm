ATTRIBUTES      EQU $5800
LEVEL_COUNT     EQU 2

; Colours the screen for level A. If there is no such level, it returns with carry set.
level_draw:
        cp LEVEL_COUNT
        jr nc,.no_such_level
        ld hl,level_colours
        ld e,a
        ld d,0
        add hl,de
        ld a,(hl)
        call fill_attributes
        or a
        ret
.no_such_level:
        scf
        ret

; Gives every cell the attribute A.
fill_attributes:
        ld hl,ATTRIBUTES
        ld de,ATTRIBUTES+1
        ld bc,32*24-1
        ld (hl),a
        ldir
        ret

level_colours:
        DB %00001111            ; white on blue
        DB %00010110            ; yellow on red
