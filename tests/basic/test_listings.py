"""Whole listings, as people save them."""

import re
import textwrap
from pathlib import Path

import pytest

from tests.basic.helpers import program_of, relisted
from tests.outside import VECTORS, media
from zxemu.basic import DIALECTS, detect_dialect, listing_dialect, parse_listing, read_variables
from zxemu.errors import FormatError, ZxWarning

CLEAN = """\
10 REM A game of chance, in which the player pays £1 for each guess and wins nothing © 1983
20 RANDOMIZE : LET score=0: FOR i=1 TO 1000 STEP 100: PRINT AT 10,12;"Guess 20 PRINT now";i: NEXT i
30 INPUT "Your guess?   ";guess: IF guess<>INT (RND*10) THEN LET score=score-1: GO TO 30
40 PRINT #0;"Right!": BEEP .5,12: GO SUB 9000: PRINT #1;score: IF score>-1000 THEN RUN
9000 RETURN
"""


def cut(text, width):
    rows = text.splitlines()
    return "\n".join(row[at : at + width] for row in rows for at in range(0, len(row), width))


SAVED_FORMS = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a bom": CLEAN.encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "dos end of file": CLEAN + "\x1a",
    "blank lines": "\n\n" + CLEAN.replace("\n", "\n \n"),
    "padded": textwrap.indent(CLEAN, "\t ").replace("\n", "  \n"),
    "title": "Guess, by A. N. Other\n=====\nList of the program:\n" + CLEAN,
    "title with a number": "10 Liner entry\n3D guessing\n2026-01-31\n" + CLEAN,
    "comments": "# about\n" + CLEAN.replace("\n9000", "\n  # the end\n9000"),
    "markdown": f"```basic\n{CLEAN}```\n",
    "backslash": CLEAN.replace(": NEXT", ":\\\n  NEXT"),
    "wrapped, titled and crlf": ("Guess\n\n" + cut(CLEAN, 80)).replace("\n", "\r\n"),
    "wrapped and trimmed": re.sub(" +\n", "\n", cut(CLEAN, 32)),
    "wrapped at words": "\n".join(textwrap.fill(row, 78) for row in CLEAN.splitlines()),
}


@pytest.mark.filterwarnings("ignore:.*One space is assumed")
@pytest.mark.parametrize("form", SAVED_FORMS)
def test_saved_forms_give_the_same_program(form):
    assert program_of(SAVED_FORMS[form]) == program_of(CLEAN)


def test_a_run_of_spaces_that_fills_whole_rows_is_kept():
    text = CLEAN + f'9010 PRINT "a{" " * 80}b"'
    assert relisted(cut(text, 32)) == text


@pytest.mark.parametrize(
    ("listing", "guess"),
    [
        ('10 PRINT "PRESS ANY KEY TO\nSTART"', "a string is wrapped here. No space"),
        (
            "10 REM created on 25TH NOVEMBER\nor so\n20 REM and changed on 1ST MARCH\n'84",
            "a REM is wrapped here. No space",
        ),
        (re.sub(" +\n", "\n", cut(CLEAN + f'9010 PRINT "{"a" * 20}{" " * 32}b"', 32)), "a string"),
        (cut(CLEAN + "9010 REM ".ljust(32, ".") + r"9983 \{20}", 32), "part of a wrapped REM"),
    ],
    ids=["string", "rem", "trimmed row", "number in a rem"],
)
def test_a_guess_at_a_cut_is_not_silent(listing, guess):
    with pytest.warns(ZxWarning, match=guess):
        program_of(listing)


@pytest.mark.filterwarnings("ignore:.*No space is assumed")  # where there are few cuts to go by
def test_every_wrapping_width_gives_the_same_program():
    assert [w for w in range(20, 100) if relisted(cut(CLEAN, w)) != CLEAN.strip()] == []


def test_lines_know_where_they_came_from():
    listing = parse_listing(("Guess\n\n" + cut(CLEAN, 80)).encode(), "a.bas", DIALECTS["48k"])
    assert listing.source_lines == {10: 3, 20: 5, 30: 7, 40: 9, 9000: 11}


@pytest.mark.parametrize(
    ("listing", "complaint"),
    [
        ("20 CLS\n\n10 CLS", "game.bas:3:1: line 10 is out of order"),
        ("10 CLS\n 10 CLS", "game.bas:2:2: line 10 is there twice"),
        ("10000 CLS", "game.bas:1:1: line 10000: line numbers go up to 9999"),
        ("10 CLS\nSTOP", "game.bas:2:1: no line number"),
        ('PRINT "first"\n20 CLS', "game.bas:1:1: no line number"),
        ("l0 CLS\n20 CLS", "game.bas:1:1: no line number"),
        ("\x1b[1m10 CLS\n20 CLS", "game.bas:1:1: no line number"),
        ("10 CLZ\n20 CLS", "game.bas:1:4: line 10: expected a statement"),
        ("10 CLS\n20", "game.bas:2:3: line 20 is empty"),
        ("10 REM the longest line of them all\n20 PRNT 1", "game.bas:2:4: line 20: expected"),
        (
            '10 PRINT "the longest line of them all\n20 PRINT "x"',
            "game.bas:1:10: line 10: this str",
        ),
        (cut(CLEAN.replace("GO TO 30", "GO TO )"), 40), "game.bas:9:7: line 30: expected a value"),
        ("#autostart soon\n10 CLS", "game.bas:1:12: expected the number"),
        (r'10 PRINT "\_A\g\af"', r"game.bas:1:16: \af is ambiguous"),
        ("", "holds no BASIC"),
        ("Just some words.", "game.bas:1:1: no line number"),
        (b"10 CLS\0\1\2", "is not text"),
    ],
)
def test_refusals_name_the_place(listing, complaint):
    with pytest.raises(FormatError, match=re.escape(complaint)):
        program_of(listing)


def test_all_the_faults_are_told_at_once():
    with pytest.raises(FormatError, match=r"(?s)line 10:.*line 30:"):
        program_of("10 PRINT )\n20 CLS\n30 LET a")


def test_hex_or_udg():
    assert b'"\x90f\x96"' in program_of(r'10 PRINT "\af\g"')
    assert b'"\xaf\x10"' in program_of(r'10 PRINT "\AF\10"')
    assert b'"\xaf"' in program_of(r'10 PRINT "\AF"', name="game.b82")
    with pytest.warns(ZxWarning, match="game.bas:1:11"):
        assert b'"\x90F"' in program_of(r'10 PRINT "\AF"')


def test_basin_autostart_and_variables():
    text = b"""Check 1234ABCD
Auto 20

# Run-time Variables

Var a: Num = -1.5
Var total: Num = 7
Var i: NumFOR = 11, 10, 1, 10, 2
Var m: NumArray(2, 2) = 1, 2, 3, 4
Var a$: Str = "say ""hi""."
Var b$: StrArray(2, 3) = "abc", "def"

# End Run-time Variables

20 PRINT a
"""
    listing = parse_listing(text, "a.bas", DIALECTS["48k"])
    variables = read_variables(listing.variables, DIALECTS["48k"])
    assert listing.autostart == 20
    assert variables == {
        "a": -1.5, "total": 7, "i": 11, "m()": [[1, 2], [3, 4]], "a$": 'say "hi".',
        "b$()": ["abc", "def"],
    }  # fmt: skip


@pytest.mark.parametrize(
    ("name", "text", "dialect"),
    [
        ("a.B80", "10 CLS", "zx80"),
        ("a.b81", "10 CLS", "zx81"),
        ("a.bas", "#model +3\n10 CLS", "128k"),
        ("a.bas", '10 PLAY "abc"', "128k"),
        ("a.bas", "10 IF stick(1,1) THEN STOP", "ts2068"),
        ("a.bas", "10 PRINT FREE", "ts2068"),
        ("a.bas", "10 SCROLL", "zx81"),
        ("a.bas", "10 PRINT TL$(A$)", "zx80"),
        ("a.bas", "10 LET free=1: LET sound=free: LET fast=play", "48k"),
        ("a.bas", '10 PRINT "PLAY | SOUND": REM ON ERR', "48k"),
    ],
)
def test_a_listings_dialect(name, text, dialect):
    assert listing_dialect(text.encode(), name) == dialect


@pytest.mark.parametrize(
    ("text", "dialect"),
    [
        ("10 IF a THEN SOUND 1,2", "ts2068"),
        ("10 PRINT FREE", "ts2068"),
        ('10 CLS : PLAY "a"', "128k"),
        (r'10 PRINT "{|}~©\t\u";124;31868: REM :{|\u', "48k"),
    ],
)
def test_a_stored_programs_dialect(text, dialect):
    assert detect_dialect(program_of(text, dialect)) == dialect


@pytest.mark.parametrize("name", ["ascii-ascent", "zx-letterpress", "hh", "cassette-10"])
def test_the_ten_liners_wrapped_listings(name):
    data = media(f"tenliners/{name}-listing.txt").read_bytes()
    as_wrapped = "".join(data.decode().split()).replace("^", "↑")
    assert len(relisted(data).splitlines()) == 10
    assert "".join(relisted(data).split()) == as_wrapped


def spellbug_lines():
    page = Path(VECTORS).parent / "programs" / "spellbug.txt"
    if not page.exists():
        pytest.skip("the Spellbug page is absent")
    # The page has lost its line breaks, so a line starts where a higher number meets a statement.
    text = page.read_text("utf-8").split("```")[1]
    keywords = "|".join(DIALECTS["ts2068"].statements)
    return re.sub(rf"(?<!TO)(?<!THEN) (?=[0-9]+ (?:{keywords})\b)", "\n", text).strip().splitlines()


def test_spellbug_is_refused_at_its_damaged_line_alone():
    lines = spellbug_lines()
    with pytest.raises(FormatError) as refusal:
        program_of("\n".join(lines), "ts2068")
    assert re.findall(r"game.bas:\d+:(\d+): line (\d+)", str(refusal.value)) == [("8", "175")]
    others = "\n".join(line for line in lines if not line.startswith("175 "))
    assert listing_dialect(others.encode(), "spellbug.bas") == "ts2068"
    assert relisted(others, "ts2068").replace(" ", "") == others.replace(" ", "")
