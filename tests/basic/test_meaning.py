"""What a listing means survives reading and listing it, or a message says why not."""

import re

import pytest

from tests.basic.helpers import machine, program_of, relisted, zxemu
from zxemu.basic import DIALECTS
from zxemu.basic.listing import parse_programs
from zxemu.errors import FormatError, ZxWarning
from zxemu.symbols import Symbols

pytestmark = pytest.mark.filterwarnings("error::zxemu.errors.ZxWarning")


def headings(text):
    programs = parse_programs(text.encode(), "a.bas", DIALECTS["48k"])
    return [(p.title, p.autostart, list(p.source_lines)) for p in programs]


@pytest.mark.parametrize("above", ["", "#unordered\n", "#variables 610000010000\n", "#model 48k\n"])
def test_directives_above_the_first_heading_are_its_own(above):
    assert headings(f"{above}#autostart 10\n#program HELLO\n10 CLS") == [("HELLO", 10, [10])]


@pytest.mark.parametrize(
    "text",
    [
        "#autostart 1\n#program a\n1 CLS\n#autostart 2\n#program b\n2 CLS",
        "#program a\n1 CLS\n#autostart 1\n#program b\n2 CLS\n#autostart 2",
    ],
)
def test_each_program_keeps_its_autostart_line(text):
    assert headings(text) == [("a", 1, [1]), ("b", 2, [2])]


@pytest.mark.parametrize(
    ("text", "warning", "autostart"),
    [
        ("#autostart 11\n10 CLS", "a.bas:1:1: the program ends before line 11", 11),
        ("Auto 9999\n10 CLS", "autostart line is ignored", None),
        ("#autostart 5\n10 CLS\n#autostart 10", "a.bas:3:1: this replaces", 10),
        ("#program a\n#program b\n10 CLS", "a.bas:1:1: this program has no lines", None),
    ],
)
def test_what_would_run_nothing_is_told(text, warning, autostart):
    with pytest.warns(ZxWarning, match=warning):
        assert headings(text)[0][1] == autostart


@pytest.mark.parametrize(
    ("dialect", "text"),
    [
        ("48k", r'10 PRINT VAL "\{SQR}16"'),
        ("48k", r'10 LET a$="1\{<=}2": PRINT LEN "\{PRINT}";CODE "\{128}"'),
        ("48k", r"10 GO TO 10\{=0000140000}: PRINT .5"),
        ("48k", r'10 PRINT "\{144}f"'),
        ("48k", r"10 REM >\{1}\{<>}"),
        ("48k", r"10 \{verbatim}\{PRINT}SQR a"),
        ("zx81", '1 REM E£\\{RND}\\{TAN}\n2 RAND USR 16514\n3 PRINT "A""B"'),
        ("zx80", r'10 PRINT CODE("\13");"+"'),
    ],
)
def test_a_plain_listing_shows_what_the_meaning_needs(dialect, text):
    assert relisted(text, dialect) == text


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        (r"10 REM \{PRINT}a", "10 REM PRINT a"),
        (r"10 PRINT .5\{=8000000000}", "10 PRINT .5"),
        (r"10 DEF FN a(x\{=0000070000})=x", "10 DEF FN a(x)=x"),
    ],
)
def test_a_plain_listing_shows_no_more(text, plain):
    assert relisted(text) == plain


def test_a_relisted_val_string_still_works():
    zx = machine("48k")
    zx.basic.enter(relisted(r'10 LET a=VAL "\{SQR}16"'))
    zx.basic.execute("RUN")
    assert zx.basic.variables["a"] == 4


@pytest.mark.parametrize(
    ("dialect", "operand", "keyword"),
    [
        ("48k", 'VAL "SQR 16"', "SQR"),
        ("48k", 'VAL "2*pi";1', "PI"),
        ("48k", 'VAL ("1+"+STR$ (2)+"*sqr16")', "SQR"),
        ("48k", 'VAL$ "CHR$ 65"', "CHR$"),
        ("48k", 'VAL "1<=2"', "<="),
        ("zx81", 'VAL "2**3"', "**"),
    ],
)
def test_keywords_spelled_in_a_val_string_get_a_warning(dialect, operand, keyword):
    cure = re.escape(f"Write \\{{{keyword}}}")
    with pytest.warns(ZxWarning, match=f"game.bas:1:.*line 10: .*{cure}"):
        program_of(f"10 PRINT {operand}", dialect)


@pytest.mark.parametrize(
    "operand",
    ['VAL "1e3+cost"', 'VAL "1";"PI"', 'VAL$ """PI"""', 'VAL "1"+LEN "PI"', 'VAL "1": REM PI'],
)
def test_sound_val_strings_get_none(operand):
    assert relisted(f"10 LET cost=1: PRINT {operand}").endswith(operand)


def test_build_shows_the_warning(tmp_path):
    (tmp_path / "a.bas").write_text('10 PRINT VAL "SQR 16"')
    result = zxemu("build", tmp_path / "a.bas", "-o", tmp_path / "a.tap")
    assert result.exit_code == 0 and "a.bas:1:15: line 10: SQR is spelled out" in result.stderr


def test_wrapping_may_cut_an_escape():
    line = '10 PRINT "' + r"x\g" * 30 + '"'
    rows = [line[at : at + 32] for at in range(0, len(line), 32)]
    assert program_of("\n".join(rows)) == program_of(line)


@pytest.mark.parametrize(
    ("listing", "complaint"),
    [
        (
            "10 REM a\n" + "words that go on and on, as prose does\n" * 2000,
            "game.bas:2:1: no line number",
        ),
        ("10 PRINT " + "1+" * 1_000_000, "the limit is 600000 characters"),
        ("10 " + ":" * 100_000, "no machine holds more than 65535 bytes"),
        ("10 CLS\n" * 100_001, "The limit is 100000 rows"),
        (" " * (4 << 20) + "10 CLS", "The limit is 4 MB"),
    ],
    ids=["prose", "long line", "large line", "rows", "file"],
)
def test_limits_are_stated(listing, complaint):
    with pytest.raises(FormatError, match=complaint):
        program_of(listing)


@pytest.mark.parametrize(
    "listing", ["10 PRINT \x1b[2J", '10 PRINT "\\\x1b"', "10 REM \\{\x1b]0;x\x07}", "10 CLS\n\x1b"]
)
def test_messages_show_control_characters_escaped(listing):
    with pytest.raises(FormatError) as refusal:
        program_of(listing)
    assert r"\x1b" in str(refusal.value) and str(refusal.value).replace("\n", "").isprintable()


def test_the_pointer_allows_for_escaped_characters():
    with pytest.raises(FormatError) as refusal:
        program_of("10 REM \x1b\\z")
    _, excerpt, pointer = str(refusal.value).splitlines()
    assert excerpt[pointer.index("^") :] == r"\z"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_symbol_files_in_every_encoding(tmp_path, encoding):
    (tmp_path / "a.sym").write_bytes("début EQU 8000H\r\nend: EQU 5 ; £\r\n\x1a".encode(encoding))
    symbols = Symbols()
    symbols.load(tmp_path / "a.sym")
    assert symbols == {"début": 0x8000, "end": 5}


def test_an_empty_symbol_file_gets_a_warning(tmp_path):
    (tmp_path / "a.sym").touch()
    with pytest.warns(ZxWarning, match="a.sym: defines no symbols"):
        Symbols().load(tmp_path / "a.sym")
