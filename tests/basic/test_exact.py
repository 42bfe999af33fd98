"""An exact listing builds to the same bytes, whatever they are."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.basic.helpers import program_of, zxemu
from tests.outside import MEDIA, media
from zxemu.basic import DIALECTS, Line, list_program, read_variables
from zxemu.formats.reading import read
from zxemu.formats.tape.contents import programs

SUFFIXES = {".tap": ".tap", ".tzx": ".tap", ".o": ".o", ".p": ".p"}
TAPES = sorted(
    path.relative_to(MEDIA).as_posix()
    for path in MEDIA.glob("**/*")
    if path.suffix in SUFFIXES and path.parent.name != "formats"
)
SAMPLES = {
    "48k": ['PRINT AT 1,2.5;"a b";BIN 11', "DEF FN a(x)=x*PI", "LET ink=cost: REM x y"],
    "128k": ['PLAY "abc",a$', "IF a<=1 THEN SPECTRUM"],
    "ts2068": ["ON ERR GO TO 5: SOUND 1,FREE", 'PRINT STICK (1,2);"{}"'],
    "zx80": ['IF A>1 THEN PRINT CHR$(2);"A,B"', "REM A B"],
    "zx81": ['PRINT AT 1,2.5;"A""B"', "REM A B", "FOR A=1 TO B STEP 2"],
}


def rebuilt(program, name):
    listing = list_program(program, DIALECTS[name], exact=True)
    assert listing.isascii()
    return program_of(listing, name)


def bodies(name):
    """Good lines with bytes put in or taken out, and sheer noise."""
    dialect = DIALECTS[name]
    start = 4 if dialect.has_line_lengths else 2
    good = st.sampled_from([program_of(f"1 {text}", name)[start:-1] for text in SAMPLES[name]])
    common = [dialect.codes[c] for c in ' "1A:'] + [0x10, 0x5C, 0x90, dialect.number_marker or 0]
    noise = st.lists(st.sampled_from(common) | st.integers(0, 255), max_size=4).map(bytes)

    def damaged(body, at, lost, extra):
        return body[:at] + extra + body[at + lost :]

    return st.builds(damaged, good, st.integers(0, 30), st.integers(0, 1), noise) | st.binary()


@pytest.mark.parametrize("name", DIALECTS)
@settings(max_examples=80)
@given(data=st.data())
def test_any_program_comes_back(name, data):
    lines = data.draw(st.lists(st.builds(Line, st.integers(0, 0x3FFF), bodies(name)), min_size=1))
    program = b"".join(line.stored(DIALECTS[name]) for line in lines) + data.draw(st.binary())
    assert rebuilt(program, name) == program
    assert list_program(program, DIALECTS[name]).startswith(str(lines[0].number))


@pytest.mark.parametrize("name", DIALECTS)
def test_every_byte_comes_back_from_a_string_and_a_rem(name):
    dialect = DIALECTS[name]
    quote, tokens = dialect.codes['"'], dialect.tokens
    texts = [[tokens["PRINT"], quote, code, quote] for code in range(256)]
    texts += [[tokens["REM"], code] for code in range(256)]
    program = b"".join(Line(n, bytes(text)).stored(dialect) for n, text in enumerate(texts))
    assert rebuilt(program, name) == program
    assert (
        list_program(program, dialect, exact=True).count("verbatim") <= 3
    )  # lone quotes and newlines


@pytest.mark.parametrize("name", DIALECTS)
@given(area=st.binary())
def test_damaged_variables_are_never_a_traceback(name, area):
    assert len(read_variables(area, DIALECTS[name])) <= len(area) // 2


def test_escapes_appear_only_where_they_are_needed():
    text = r'10 GO TO 10\{=0000140000}: PRINT \{32}20;"\{PRINT}": REM a\{32}' + "\n"
    assert list_program(program_of(text), DIALECTS["48k"], exact=True) == text
    assert (
        list_program(program_of(text), DIALECTS["48k"])
        == r'10 GO TO 10\{=0000140000}: PRINT  20;"\{PRINT}": REM a' + "\n"
    )


@pytest.mark.parametrize("name", TAPES)
def test_real_tapes_come_back(name, tmp_path):
    listing, tape = tmp_path / "listing.bas", tmp_path / f"built{SUFFIXES[media(name).suffix]}"
    if not programs(read(media(name)).content):
        assert "holds no BASIC" in zxemu("list", "--exact", media(name)).stderr
        return
    listing.write_bytes(zxemu("list", "--exact", media(name)).stdout_bytes)
    built, original = zxemu("build", listing, "-o", tape), programs(read(media(name)).content)[0]
    if tape.suffix == ".p" and len(original.program) > 15_402:
        # It fits in 16K only without the full display file that `build` gives it.
        assert (built.exit_code, tape.exists()) == (2, False)
        assert "makes the program too large" in built.stderr
        assert program_of(listing.read_bytes(), "zx81") == original.program
        return
    assert built.exit_code == 0

    def contents(file):
        return [(p.program, p.variables, p.autostart) for p in programs(read(file).content)]

    assert contents(tape) == contents(media(name))
