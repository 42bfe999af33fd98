; The zxemu demo for the 48K Spectrum: border stripes, a multicolour logo and a tune.
;
; A frame is 312 scan lines of 224 T-states. The program spends exactly one scan line between
; one OUT and the next, and each OUT falls while the beam flies back. It sets the border for the
; next line and one sample of the tune, so the picture and the sound never disturb each other.
; Numbers in comments are T-states.
;
;   HL  the next line's border colour       IX  the phase of the note
;   HL' the next line's logo colour         DE  what a line adds to the phase
;   B   lines left in a run of stripes      C   the width of the note's pulse, of 256

ULA             equ 254
SPEAKER         equ 16
SPACE_ROW       equ 7Fh
SCREEN          equ 4000h
ATTRIBUTES      equ 5800h
ROM_I           equ 3Fh

BLACK           equ 0
BLUE            equ 1
RED             equ 2
MAGENTA         equ 3
GREEN           equ 4
CYAN            equ 5
YELLOW          equ 6
WHITE           equ 7
BRIGHT          equ 64

FRAME_LINES     equ 312
PAPER_LINE      equ 64          ; the scan line on which the paper starts
SPARE           equ 224-49-11   ; what is left of a line after `mix` and the OUT

LOGO_TOP        equ 48          ; in pixels
LOGO_HEIGHT     equ 40
LOGO_LEFT       equ 6           ; in columns
LOGO_WIDTH      equ 20

; Spend this many T-states. Changes the flags.
wait    macro tstates
        rept (tstates)*3 mod 4
        cp 0
        endm
        rept ((tstates)-7*((tstates)*3 mod 4))/4
        nop
        endm
        endm

; A = the next line's border colour and speaker bit. 49.
mix     macro
        add ix,de
        ld a,ixh
        cp c
        sbc a,a
        and SPEAKER
        or (hl)
        inc l
        endm

; Finish a line of which `spent` T-states have gone since the last OUT.
stripe  macro spent
        wait SPARE-(spent)
        mix
        out (ULA),a
        endm

; The same for a run of lines. Leaves 8 spent.
stripes macro count, spent
        local again, first
        wait SPARE-(spent)-17
        ld b,count
        jp first
again:  wait SPARE-13
first:  mix
        out (ULA),a
        djnz again
        endm

; Recolour the logo between the beam's leaving it and its coming back on pixel line y.
; The code takes 207; the ULA holds up the outer pushes for 17 more, which locks it to the beam.
colour  macro y
        mix
        exx
        ld b,(hl)
        ld c,b
        inc l
        ld sp,ATTRIBUTES+(y)/8*32+LOGO_LEFT+LOGO_WIDTH
        nop
        rept LOGO_WIDTH/4
        push bc
        endm
        out (ULA),a
        rept LOGO_WIDTH/4
        push bc
        endm
        exx
        endm

        org 32768

; Returns when SPACE is pressed, with BC = 0; or at once, with BC = 1, if the timing is not a 48K's.
start:  di
        exx
        push hl                 ; BASIC needs its HL' back
        exx
        ld a,high vectors
        ld i,a
        im 2
        call check_timing
        ld bc,1
        jp nz,leave
        call draw_logo
        ld (stack),sp
        ld hl,border_colours
        ld ix,0
        ld c,0

frame:  ei
        halt                    ; 38, give or take 2, with the interrupt
        ld a,SPACE_ROW          ; 7
        in a,(ULA)              ; 11
        rra                     ; 4
        jp nc,finish            ; 10
        stripe 49+38+32         ; the last OUT was 49 before the interrupt

        exx                     ; 4     A note lasts 8 frames, and the tune has 128.
        ld hl,(frames)          ; 16
        inc hl                  ; 6
        ld (frames),hl          ; 16
        ld a,l                  ; 4
        rept 2
        rr h                    ; 8
        rra                     ; 4
        endm
        and 11111110b           ; 7
        ld (note),a             ; 13
        exx                     ; 4
        stripe 94

        push hl                 ; 11    The pulse narrows as the note dies away.
        ld hl,(note)            ; 16
        ld e,(hl)               ; 7
        inc l                   ; 4
        ld d,(hl)               ; 7
        ld a,(frames)           ; 13
        and 7                   ; 7
        ld l,a                  ; 4
        ld h,high pulse_widths  ; 7
        ld c,(hl)               ; 7
        pop hl                  ; 10
        stripe 93

        ld a,(frames)           ; 13    The border sways, and the logo's colours roll upwards.
        ld l,a                  ; 4
        ld h,high sway          ; 7
        ld l,(hl)               ; 7
        ld h,high border_colours ; 7
        exx                     ; 4
        srl a                   ; 8
        ld l,a                  ; 4
        ld h,high logo_colours  ; 7
        exx                     ; 4
        stripe 65

        stripes PAPER_LINE+LOGO_TOP-1-4, 0
        wait 68-8               ; brings the first push to just behind the beam
y       defl LOGO_TOP
        rept LOGO_HEIGHT
        colour y
y       defl y+1
        endm
        ld sp,(stack)           ; 20, and 69 since the logo's last OUT
        stripes FRAME_LINES-(PAPER_LINE+LOGO_TOP-1)-LOGO_HEIGHT, 69+20
        jp frame

finish: ld bc,0
leave:  exx
        pop hl
        exx
        ld a,ROM_I
        ld i,a
        im 1
        ei
        ret

; Z if a frame is about 69,888 T-states. The 128K's is 70,908 and the TS2068's 58,688.
check_timing:
        ei
        halt
        ld hl,-(2496-8)         ; a 48K's frame is 2,496 turns of 28
        xor a
        ei
count:  inc hl                  ; 6
        or a                    ; 4
        nop                     ; 4
        nop                     ; 4
        jp z,count              ; 10    until the interrupt sets A
        ld a,l
        and 11110000b
        or h
        ret

; Copy the logo to the screen at twice its size.
draw_logo:
        ld ix,logo
        ld c,LOGO_TOP
row:    ld a,c                  ; HL = the screen address of pixel line C
        and 00111000b
        rlca
        rlca
        or LOGO_LEFT
        ld l,a
        ld a,c
        and 11000000b
        rrca
        rrca
        rrca
        xor c
        and 11111000b
        xor c
        or high SCREEN
        ld h,a
        ld b,LOGO_WIDTH/4
letter: ld e,(ix+0)
        ld d,(ix+1)
        inc ix
        inc ix
        rept 4
        call draw_nibble
        endm
        djnz letter
        inc c
        inc c
        ld a,c
        cp LOGO_TOP+LOGO_HEIGHT
        jr nz,row
        ret

; Shift four bits out of DE, and draw them as a byte at HL and the byte below.
draw_nibble:
        ex de,hl
        rept 4
        add hl,hl
        rla
        rrca
        rlca
        rla
        endm
        ex de,hl
        ld (hl),a
        inc h
        ld (hl),a
        dec h
        inc l
        ret

stack:  dw 0
frames: dw -1
note:   dw tune

        include "tables.asm"
