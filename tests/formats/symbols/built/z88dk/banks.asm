        PUBLIC _music_play, level_draw
        DEFC LIVES = $8004

        SECTION BANK_1
        ORG $1C000
_music_play:
        xor a
        ret

        SECTION BANK_3
        ORG $3C000
level_draw:
        ld hl,LIVES
        ret
tiles:  defb 1,2
