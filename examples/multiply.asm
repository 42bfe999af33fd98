; HL = H * E, by shifting and adding. Changes B and D.
        org 32768

multiply:
        ld d,0
        ld l,d
        ld b,8
next_bit:
        add hl,hl
        jr nc,skip
        add hl,de
skip:
        djnz next_bit
        ret
multiply_end:
