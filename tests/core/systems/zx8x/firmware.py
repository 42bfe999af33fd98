"""A small firmware of our own for the ZX80's display circuit.

A list at 4000 gives, for each scan line, the page of memory to execute as its text. The interrupt
that ends a line starts the next.
"""

import zxemu
from tests.assembling import assemble

SOURCE = """
        DI | LD SP,$7F00 | IM 1
        LD A,$0E | LD I,A           ; the font
        LD DE,$4000 | LD L,0
        LD C,$5D                    ; R, so that A6 falls just after 32 characters and a HALT
frame:  IN A,($FE)                  ; 11  VSYNC on
        LD ($7F10),A                ; 13
        LD B,90                     ;  7
sync:   DJNZ {sync}                 ; 89 * 13 + 8
        OUT ($FF),A                 ; 11  VSYNC off
        LD BC,$F95D                 ; 10  56 blank lines, 192 of text, and one more
        CALL {lines}                ; 17
        LD E,0 | LD B,53            ; 14  blank lines
        CALL {lines}                ; 17
        LD E,0 | JR {frame}         ; 19

        DEFS 11
        POP IX | DEC B | RET Z      ; 23, or 29 to return
lines:  LD A,(DE) | INC E | LD H,A  ; 15
        LD A,C | LD R,A             ; 13
        EI | JP (HL)                ;  8
"""
LINE_TSTATES = 15 + 13 + 8 + 34 * 4 + 13 + 23
FRAME_TSTATES = 11 + 13 + 7 + 1165 + 11 + 10 + 17 + 14 + 17 + 19 + (249 + 53) * LINE_TSTATES + 2 * 6
PORT_READING = 0x7F10
HALT = 0x76

# Every glyph differs from the others and from their inverses, and so does each of its rows.
FONT = bytes(8) + bytes(
    code ^ row << 4 | 0x81 * (row == 0) for code in range(1, 64) for row in range(8)
)


def running(rows, model="zx80", **options):
    """A machine that shows these rows of character codes."""
    code = assemble(SOURCE, 0)
    assert code[0x38:0x3A] == b"\xdd\xe1"
    size = 0x1000 if model == "zx80" else 0x2000
    rom = (code.ljust(0x0E00, b"\0") + FONT) * (size // 0x1000)
    zx = zxemu.Machine(model, rom=rom, **options)
    blank_page, first_page = 0xC1, 0xC2
    pages = [blank_page] * 56 + [first_page + line // 8 for line in range(192)] + [blank_page]
    zx.memory[0x4000 : 0x4000 + len(pages)] = pages
    for page, row in enumerate([b"", *rows, *[b""] * (24 - len(rows))], blank_page):
        start = page << 8 & 0x7FFF  # it is executed at its echo
        zx.memory[start : start + len(row) + 1] = row + bytes([HALT])
    zx.run(frames=5)
    return zx
