"""Listings written for bas2tap, zmakebas and BASin. The bytes are those that they make."""

import re
import subprocess

import pytest

from tests.basic.helpers import program_of, relisted
from tests.outside import program
from zxemu.basic import DIALECTS, list_program, listing_dialect, parse_listing
from zxemu.errors import FormatError, ZxWarning
from zxemu.formats.recognising import recognise

pytestmark = pytest.mark.filterwarnings("error::zxemu.errors.ZxWarning")

LABELLED = r"""# a comment
rem write to me@home
gosub @do-it
@again: print "line @again is \@ fault";\
   1
goto @again2
@again2:
@do-it:

if 1 then goto @again: stop
"""


def printed(text, dialect="48k", above=""):
    """The bytes of a string."""
    return program_of(f'{above}10 PRINT "{text}"', dialect)[6:-2]


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("{INK 2}{paper6}{FLASH 1}{BRIGHT 1}{INVERSE 0}{OVER 1}", "1002 1106 1201 1301 1400 1501"),
        ("{AT 3, 21}{TAB 5,1}{TAB 5}", "160315 170501 170500"),
        ("{-1}{-7}{-8}{+1}{+7}{+8}", "81 87 80 8e 88 8f"),
        ("{(C)}{A}{u}{7f}{10}{CODE}{CAT}", "7f 90 a4 7f 10 af cf"),
        ("{(c)}{V}{}{", "7f 7b567d 7b7d 7b"),
        (r"{(C)}/\/\a", "7f 2f5c2f5c61"),
    ],
)
def test_bas2taps_escapes(text, codes):
    assert printed(text) == bytes.fromhex(codes)


def test_bas2taps_escapes_outside_strings():
    assert program_of("10 {INK 2}CLS: REM {A}")[4:] == b"\x10\x02\xfb:\xea\x90\r"


@pytest.mark.parametrize("above", ["#escapes bas2tap\n", '5 POKE USR "a",1\n'])
def test_what_makes_a_lone_udg_plain(above):
    assert program_of(above + '10 PRINT "{A}"').endswith(b'"\x90"\r')


@pytest.mark.parametrize(
    ("above", "text", "codes"),
    [("", "{A}", b"{A}"), ("", r"{INK 2}\a", b"{INK 2}\x90"), ("#model 48k\n", "{+1}", b"{+1}")],
)
def test_unclear_braces_stay_with_a_warning(above, text, codes):
    with pytest.warns(ZxWarning, match="game.bas:.:11: .* is read as text.*#escapes bas2tap"):
        assert printed(text, above=above) == codes
    assert printed(text, above=above + "#escapes zmakebas\n") == codes


def test_other_braces_are_text():
    assert printed("{x} {INK} {INK 256} {1,2}") == b"{x} {INK} {INK 256} {1,2}"


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("dialect", ["48k", "ts2068"])
def test_listed_braces_are_not_misread(dialect, exact):
    text = r'10 PRINT "\{123}INK 2}\\\{123}A}{x}": REM \{123}(C)}' + "\n"
    assert list_program(program_of(text, dialect), DIALECTS[dialect], exact) == text


def test_labels_number_lines_as_the_manual_shows():
    text = 'goto @foo\nprint "not seen"\n@foo: print "hello world"'
    assert relisted(text) == '10 GO TO 14\n12 PRINT "not seen"\n14 PRINT "hello world"'


def test_labels_agree_with_zmakebas(tmp_path):
    (tmp_path / "a.bas").write_text(LABELLED)
    command = [program("zmakebas"), "-l", "-r", "-o", "-", tmp_path / "a.bas"]
    assert program_of(LABELLED) == subprocess.run(command, capture_output=True, check=True).stdout


def test_labels_among_numbers():
    text = "#autostart @b\n100+10 CLS\n@b: RUN @c+1\n500 @c: STOP\nRUN @b"
    assert relisted(text) == "100 CLS\n110 RUN 500+1\n500 STOP\n510 RUN 110"
    listing = parse_listing(text.encode(), "a.bas", DIALECTS["48k"])
    assert (listing.autostart, listing.source_lines) == (110, {100: 2, 110: 3, 500: 4, 510: 5})


def test_labels_leave_the_dialect_and_titles_alone():
    assert listing_dialect(b'@a: IF 1=@a THEN PLAY "c"', "a.bas") == "128k"
    assert relisted("@author: me\n10 CLS") == "10 CLS"


@pytest.mark.parametrize(
    ("listing", "complaint"),
    [
        ("@a: GO TO @ab", "game.bas:1:11: line 10: there is no label @ab."),
        ("10 GO TO @a", 'game.bas:1:10: line 10: expected a value, but found "@"'),
        ("@a: CLS\n @a: CLS", "game.bas:2:2: the label @a is there twice"),
        ("@long: RUN @long)", "game.bas:1:17: line 10: expected the end"),
        ("@a: CLS\n5 CLS", "game.bas:2:1: line 5 is out of order"),
    ],
)
def test_faults_with_labels(listing, complaint):
    with pytest.raises(FormatError, match=re.escape(complaint)):
        program_of(listing)


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        (r"\!:\!.\!'\|:\|.\|'", "08 09 0a 88 89 8a"),
        ("`A`", "c0 26 c0"),
        (r"\\\@", "0c 8c"),
        (r"\7\$\?\(\)\>\<\=\+\-\*\/\;\,", "a3 8d 8f 90 91 92 93 94 95 96 97 98 99 9a"),
        (r"%A`a\12", "a6 c0 26 12"),
        (r"a\"\12\!!", "26 c0 12 8a"),
    ],
)
def test_zmakebass_zx81_escapes(text, codes):
    assert printed(text, "zx81") == bytes.fromhex(codes)


def test_where_zmakebas_and_eightyone_differ_on_the_zx81():
    text = r"`a\"\12\:A\.A"
    inverse = bytes.fromhex("c0 a6 8b 9d 1e 8e 26 9b 26")
    with pytest.warns(ZxWarning, match="game.bas:1:12: read as zmakebas does"):
        assert printed(text, "zx81") == inverse
    assert printed(text, "zx81", "#escapes zmakebas\n") == inverse
    assert printed(text, "zx81", "#escapes eightyone\n")[:4] == bytes.fromhex("c0 26 c0 12")


@pytest.mark.parametrize(("last", "autostart"), [(20, None), (9000, None), (8224, 8224)])
def test_basins_auto_8224_means_none(last, autostart):
    data = f"Check 0FBD62A1\nAuto 8224\n10 CLS\n{last} STOP".encode()
    assert parse_listing(data, "a.bas", DIALECTS["48k"]).autostart == autostart


@pytest.mark.parametrize(
    "data",
    [b"@a:\nGO TO @a", "10 CLS".encode("utf-16"), b"Auto 1\n" + b"Var a: Num = 1\n" * 500],
    ids=["labels", "utf-16", "variables"],
)
def test_a_listing_is_known_without_its_extension(data):
    assert recognise(data, "game").name == "listing"
