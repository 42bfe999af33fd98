"""Single lines: their bytes, the spellings that give the same bytes, and what is refused."""

import subprocess

import pytest

from tests.basic.helpers import program_of, relisted
from tests.outside import program
from zxemu.basic import DIALECTS, tokenise_line
from zxemu.basic.escapes import TextError


def tokens(text, dialect="48k", known=()):
    return tokenise_line(text, DIALECTS[dialect], known)


@pytest.mark.parametrize(
    ("dialect", "text", "stored"),
    [
        ("48k", "PRINT -1", "f5 2d 31 0e0000010000"),
        ("48k", 'LET a1=LEN "2": REM 3', "f1 6131 3d b1 223222 3a ea 33"),
        ("48k", "PRINT BIN 101;BIN", "f5 c4 313031 0e0000050000 3b c4 0e0000000000"),
        ("48k", "DEF FN a(x,y$)=x", "ce 61 28 78 0e0000000000 2c 7924 0e0000000000 29 3d 78"),
        ("48k", "DEF FN a()=x", "ce 61 28 29 3d 78"),
        ("48k", 'PRINT "a""b"', "f5 22 61 2222 62 22"),
        ("48k", "REM  PRINT: 1", "ea 20 5052494e54 3a 20 31"),
        ("48k", 'PRINT "£©↑▚█"', "f5 22 60 7f 5e 86 8f 22"),
        ("48k", r'PRINT "\a\U\*`\`\@\\"', "f5 22 90 a4 7f 60 60 40 5c 22"),
        ("48k", r'''PRINT "\':\:.\  \{42}\{0x2A}\{052}\#042"''', "f5 22 87 8e 80 2a2a2a2a 22"),
        ("48k", r'PRINT "\{i6p1}\{b1}\{f1}\{vi}\{vn}"', "f5 22 1006 1101 1301 1201 1401 1400 22"),
        ("48k", r'PRINT "\_A\10\{PRINT}"', "f5 22 90 10 f5 22"),
        ("48k", r"GO TO 1\{=0000190000}", "ec 31 0e0000190000"),
        ("128k", "PLAY a$: SPECTRUM", "a4 6124 3a a3"),
        ("ts2068", "ON ERR RESET: DELETE ,", "7b 7f 3a 0c 2c"),
        ("ts2068", "SOUND FREE,STICK(a,b)", "7d 7e 2c 7c 28 61 2c 62 29"),
        ("zx80", 'PRINT CHR$(1);"(A)"', "f4 282d370d da 1d d9 d7 01 da 26 d9 01"),
        ("zx80", r'PRINT "%A#\::\,,\!!\CD"', "f4 01 a6 0c 80 0a 8b cd 01"),
        ("zx80", "IF A>B**2 THEN GO TO 10", "fa 26 e4 27 e2 1e d5 ec 1d1c"),
        ("zx81", 'PRINT "A""";1', "f5 0b 26 c0 0b 19 1d 7e8100000000"),
        ("zx81", r'PRINT "\ .\: \##\@@% "', "f5 0b 87 05 08 88 80 0b"),
    ],
)
def test_bytes(dialect, text, stored):
    assert tokens(text, dialect).hex() == stored.replace(" ", "")


@pytest.mark.parametrize(
    ("dialect", "untidy", "tidy"),
    [
        ("48k", "goto 5: Go  Sub 5: gosub5", "GO TO 5: GO SUB 5: GO SUB 5"),
        ("48k", "FORI=1TO9STEP2:NEXTI", "FOR I=1 TO 9 STEP 2: NEXT I"),
        ("48k", "IFA=BTHENPRINTC", "IF A=B THEN PRINT C"),
        ("48k", "LETA=1:LETB=2:IFAORBTHENSTOP", "LET A=1: LET B=2: IF A OR B THEN STOP"),
        ("48k", "LETX=1:PRINTATX,X;SINX;CHR$65", "LET X=1: PRINT AT X,X;SIN X;CHR$ 65"),
        ("48k", "PRINTINT(RND*6);PEEK23672;INKEY$", "PRINT INT (RND*6);PEEK 23672;INKEY$"),
        ("48k", "PRINTA$(TO2);A$(2TO)", "PRINT A$( TO 2);A$(2 TO )"),
        ("48k", " IF  a < = b ^ 2  THEN  PRINT a $ ( 1 ) ", "IF a<=b↑2 THEN PRINT a$(1)"),
        ("48k", "randomise usr 0: deffna(x)=fna(x)", "RANDOMIZE USR 0: DEF FN a(x)=FN a(x)"),
        ("48k", 'open#4,"p":close #4', 'OPEN #4,"p": CLOSE #4'),
        ("48k", 'inputline a$:load""code', 'INPUT LINE a$: LOAD ""CODE'),
        ("48k", "PRINT “hi”;\xa0a–1;a≠b", 'PRINT "hi";a-1;a<>b'),
        (
            "ts2068",
            "{ GOTO 5: } 8,~: PRINT |(1,1)",
            "ON ERR GO TO 5: SOUND 8,FREE: PRINT STICK (1,1)",
        ),
        ("zx80", "randomize usr (a^2)", "RANDOMISE USR(A**2)"),
        ("zx81", 'if a$="y" then go to 5', 'IF A$="Y" THEN GOTO 5'),
    ],
)
def test_spellings(dialect, untidy, tidy):
    assert relisted(f"10 {untidy}", dialect) == f"10 {tidy}"
    assert tokens(untidy, dialect) == tokens(tidy, dialect)


@pytest.mark.parametrize(
    "name",
    ["score", "total", "cost", "table", "ATTEMPTS", "inky", "notes", "letter", "pins", "INV"],
)
def test_names_that_hold_keywords_stay_names(name):
    assert tokens(f"PRINT {name}") == b"\xf5" + name.encode()
    assert tokens(f"IF {name} THEN STOP") == b"\xfa" + name.encode() + b"\xcb\xe2"


def test_assigned_names_settle_doubts():
    assert tokens("PRINT cost", known=["t"]) == b"\xf5\xb3t"
    assert tokens("PRINT cost", known=["t", "cost"]) == b"\xf5cost"
    assert tokens("PRINT pi;PI", known=["pi"]) == b"\xf5pi;\xa7"
    assert tokens("INK ink") == b"\xd9ink"
    assert tokens("LET big  order=big order") == b"\xf1big order=big order"


@pytest.mark.parametrize(
    ("dialect", "before", "after", "message"),
    [
        ("48k", "", "PRNT 1", "expected a statement"),
        ("48k", "", "a=1", "such as LET"),
        ("48k", "PRINT ", '"open', "no closing quote"),
        ("48k", "PRINT (1", "", r'expected "\)"'),
        ("48k", "LET a=", '"x"', "expected a number"),
        ("48k", "LET a$=", "1", "expected a string"),
        ("48k", "LET a=b ", "PRINT c", "the end of the LET"),
        ("48k", "IF a ", "GO TO 5", "expected THEN"),
        ("48k", "FOR a", "b=1 TO 2", 'expected "="'),
        ("48k", "PRINT ", "name$", "one letter"),
        ("48k", "PRINT ", "1e39", "range"),
        ("48k", "PRINT BIN ", "1" * 17, "16 bits"),
        ("48k", 'PRINT "', 'é"', "no character é"),
        ("48k", 'PRINT "', r'\z"', "not an escape"),
        ("48k", 'PRINT "', r'\{256}"', "not an escape"),
        ("48k", "", "PLAY a$", "expected a statement"),
        ("zx80", "PRINT ", "32768", "up to 32767"),
        ("zx80", "PRINT ", "1.5", "whole"),
        ("zx80", "REM ", r"\76", "would end it"),
        ("zx80", "IF A<", ">B THEN STOP", "expected a value"),
        ("zx81", "PRINT ", "+1", "expected a value"),
        ("zx81", "CLS ", ": CLS", "the end of the CLS"),
        ("zx81", 'PRINT "HI', '!"', "no character !"),
    ],
)
def test_refusals_point_to_the_fault(dialect, before, after, message):
    with pytest.raises(TextError, match=message) as refusal:
        tokens(before + after, dialect)
    assert refusal.value.offset == len(before)


def test_endless_nesting_is_refused():
    with pytest.raises(TextError, match="too deeply"):
        tokens("PRINT " + "(" * 5000)


def test_agrees_with_zmakebas():
    listing = r"""# whole numbers only, since zmakebas rounds fractions in its own way
10 border 1: paper 0: cls: dim a$(3,4): let total=bin 0x1f
20 for i=1 to 20 step 2: print at i,0; ink 2;"\a\::\*\{16}\{3}`";tab 9;chr$ (i+64)': next i
30 if total<>3 and not total>=2 then goto 10
40 input "name? "; line n$: save n$ code 16384,\
6912
50 rem the end: print 1
"""
    made = subprocess.run(
        [program("zmakebas"), "-r", "-o", "-"],
        input=listing.encode(),
        capture_output=True,
        check=True,
    )
    assert program_of(listing) == made.stdout
