; Machine code for Boggle, zxemu's re-creation of Jim Waterman's ZX80 game.
;
; It lives in the REM at line 1, so no byte of it may be 76h, which would end the line.
; Numbers in comments are T-states.

D_FILE          equ 400Ch
DF_EA           equ 400Eh       ; where PRINT has got to in the display file
SEED            equ 401Ch
KEYBOARD        equ 0FEh        ; reading it starts the vertical sync, and any OUT ends it
ROW_OF_S        equ 0FDh
NEWLINE         equ 76h
ROWS            equ 24

DICE            equ 16
FACES           equ 6

; Three minutes, at 3.25 MHz, in frames of 64,167 and of 54,231 T-states.
FRAMES_AT_50_HZ equ 9117
FRAMES_AT_60_HZ equ 10787

        org 16427

        jp shuffle              ; USR(16427)
        jp timer                ; USR(16430)

; Shuffle the dice (Fisher and Yates's method), and return their address.
shuffle:
        ld ix,(SEED)
        ld b,DICE
        ld de,dice
place:  push bc
        push de
        call random
        ld de,FACES
        call multiply
        pop de
        add hl,de               ; one of the B dice from DE on
        ld b,FACES
swap:   ld c,(hl)
        ld a,(de)
        ld (hl),a
        ld a,c
        ld (de),a
        inc hl
        inc de
        djnz swap
        pop bc
        djnz place
        ld hl,dice
        ret

; A = a number below B. IX steps through all 65,536 values as 181 x IX + 1.
random: ld c,b
        push ix
        pop de
        ld a,181
        call multiply
        inc hl
        push hl
        pop ix
        ld e,h
        ld d,0
        ld a,c
        call multiply
        ld a,h
        ret

; HL = A x DE.
multiply:
        ld hl,0
        ld b,8
double: add hl,hl
        rla
        jr nc,no_add
        add hl,de
no_add: djnz double
        ret

; Show what has been printed for three minutes, or until S is pressed.
;
; The ZX80 has a picture only while the CPU makes one. Each frame here takes as long as one of
; the ROM's, part for part, so the television sees no difference.
timer:  ld hl,(DF_EA)           ; end the rows that PRINT has not reached
        ld a,NEWLINE-1
        inc a
        ld b,ROWS
pad:    ld (hl),a
        inc hl
        djnz pad
        ld de,FRAMES_AT_50_HZ+1
        in a,(KEYBOARD)
        bit 6,a                 ; low on an American ZX80
        jr nz,frame
        ld de,FRAMES_AT_60_HZ+1

frame:  ld a,ROW_OF_S           ; 7
        in a,(KEYBOARD)         ; 11    The sync lasts 1,253 from here.
        bit 1,a                 ; 8
        ret z                   ; 5
        rla                     ; 4
        rla                     ; 4
        sbc a,a                 ; 4
        and 24                  ; 7
        add a,32                ; 7
        ld c,a                  ; 4     blank lines above the text: 56, or 32 at 60 Hz
        dec de                  ; 6
        ld a,d                  ; 4
        or e                    ; 4
        ret z                   ; 5
        push de                 ; 11
        push bc                 ; 11
        ld b,88                 ; 7
        djnz $                  ; 1,139
        jr $+2                  ; 12
        out (0FFh),a            ; 11

        ld hl,(D_FILE)          ; 16    The top margin, then the text.
        set 7,h                 ; 8     Above 8000h, the ULA takes bytes for characters.
        ld b,1+ROWS             ; 7
        ld a,0ECh               ; 7
        call scan               ; 17

        pop bc                  ; 10    The bottom margin, on the last row's NEWLINE.
        dec c                   ; 4
        ld b,1                  ; 7
        dec hl                  ; 6
        ld a,0F3h               ; 7
        ld d,0                  ; 7
        ld d,0                  ; 7
        nop                     ; 4
        call scan               ; 17

        pop de                  ; 10    The next sync starts 177 after the last line.
        ld b,10                 ; 7
        djnz $                  ; 125
        ld b,0                  ; 7
        jp frame                ; 10

; Send B rows from HL, of which the first is C lines high. R counts each line out and then
; interrupts; A is its start for the first line. The ROM's handler returns to our caller.
scan:   ld d,(iy+0)             ; 19    only to pass the time
        ld r,a
        ld a,0DDh
        ei
        jp (hl)

; The faces of the sixteen dice, in the ZX80's character codes. Q stands for QU.
die     macro f1, f2, f3, f4, f5, f6
        irp face, f1, f2, f3, f4, f5, f6
        db face-'A'+38
        endm
        endm

dice:
        die 'A','A','E','E','G','N'
        die 'A','B','B','J','O','O'
        die 'A','C','H','O','P','S'
        die 'A','F','F','K','P','S'
        die 'A','O','O','T','T','W'
        die 'C','I','M','O','T','U'
        die 'D','E','I','L','R','X'
        die 'D','E','L','R','V','Y'
        die 'D','I','S','T','T','Y'
        die 'E','E','G','H','N','W'
        die 'E','E','I','N','S','U'
        die 'E','H','R','T','V','W'
        die 'E','I','O','S','S','T'
        die 'E','L','R','T','T','Y'
        die 'H','I','M','N','Q','U'
        die 'H','L','N','N','R','Z'
