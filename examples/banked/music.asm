; Plays the tune's next note on the AY's channel A, and starts again after the last.
music_play:
        ld hl,(next_note)
        ld a,(hl)
        or a
        jr nz,.sound
        ld hl,tune
.sound: ld e,(hl)
        inc hl
        ld (next_note),hl
        xor a                   ; the tone's period
        call ay_write
        ld a,7                  ; the mixer: tone A alone
        ld e,%00111110
        call ay_write
        ld a,8                  ; the volume
        ld e,15
        jp ay_write

; Writes E to the AY's register A.
ay_write:
        ld bc,$FFFD
        out (c),a
        ld b,$BF
        out (c),e
        ret

next_note:
        DW tune
tune:   DB 212,168,141,0        ; the periods of C, E and G
