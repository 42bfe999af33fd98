        MODULE level
        MMU 3,3,$C000
draw:   ld hl,score
        inc (hl)
        ret
        ENDMODULE
