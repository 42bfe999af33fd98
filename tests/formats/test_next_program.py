"""The .nex reader. Sizes and offsets are those of the format's description."""

import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.next_programs import nex
from tests.formats.samples import quietly, zipped
from tests.outside import media
from zxemu.cli.info import command as info
from zxemu.errors import FormatError, ZxWarning
from zxemu.formats.next_program import as_version_1_2
from zxemu.formats.reading import parse, read
from zxemu.launch.choosing import choose_model


def program_in(data):
    return parse(data, "x.nex").content


def test_it_is_known_by_its_content_and_chooses_the_next():
    opened = parse(nex({2: b"", 60: b""}, screens=0x06, handle=1, extra=b"abc"), "download")
    assert (opened.format, choose_model(opened)[0]) == ("nex", "next")
    assert opened.content[1:] == (
        "1.2", 1792, "3.01.05", ("ULA", "LoRes"), (2, 60), 0x8000, 0xBFF0, 0, True, 3,
    )  # fmt: skip


@pytest.mark.parametrize(
    ("length", "part"), [(511, "header"), (7000, "loading screen"), (-1, "banks of RAM")]
)
def test_a_file_that_is_cut_off_is_refused(length, part):
    with pytest.raises(FormatError, match=f"x.nex: is cut off inside its {part}"):
        program_in(nex({5: b""}, screens=2)[:length])


def test_what_no_loader_could_take_is_refused():
    with pytest.raises(FormatError, match=r"version 2\.0"):
        program_in(nex({}, version="2.0"))
    with pytest.raises(FormatError, match="unknown kind, 4"):
        program_in(nex({}, version="1.3", screens=0x40, later_screen=4))
    with pytest.raises(FormatError, match="bank 112"):
        program_in(nex({})[:139] + b"\x70" + bytes(372))


def test_a_wrong_count_of_banks_is_only_a_warning():
    data = bytearray(nex({5: b""}))
    data[9] = 2
    with pytest.warns(ZxWarning, match="has 2 banks, and lists 1"):
        assert program_in(bytes(data)).banks == (5,)


@given(
    st.sets(st.integers(0, 111), max_size=3),
    st.integers(0, 255),
    st.integers(1, 3),
    st.binary(max_size=4),
)
def test_a_later_version_becomes_an_earlier_with_the_same_banks(banks, screens, kind, extra):
    kind *= bool(screens & 0x40)
    held = {bank: b"bank %d." % bank for bank in banks}
    data = nex(held, version="1.3", screens=screens, later_screen=kind, extra=extra)
    earlier, additions = as_version_1_2(program_in(data))
    held = dict.fromkeys(range(9, 14) if kind in (1, 2) else (), b"") | held
    assert earlier[512:] == nex(held, screens=screens & ~0x40, extra=extra)[512:]
    assert (program_in(earlier).banks, additions.screen_kind) == (tuple(sorted(held)), kind)


@given(st.dictionaries(st.integers(5, 160), st.integers(0, 255), max_size=6))
def test_any_header_is_read_or_refused(changes):
    data = bytearray(nex({5: b"", 2: b""}, version="1.3", extra=bytes(90_000)))
    for offset, value in changes.items():
        data[offset] = value
    with quietly():
        try:
            program = program_in(bytes(data))
        except FormatError:
            return
    assert 512 + len(program.banks) * 0x4000 + program.extra_bytes <= len(data)


def test_a_zip_gives_its_nex_to_a_next_and_its_tape_to_others():
    archive = zipped({"a.nex": nex({}), "a.tap": b"\2\0\xff\xff"})
    assert [parse(archive, "a.zip", model).format for model in ("next", "48k")] == ["nex", "tap"]


def test_info_describes_it(tmp_path):
    (file := tmp_path / "a.nex").write_bytes(nex({5: b"", 2: b""}, screens=1))
    text = CliRunner().invoke(info, [str(file)]).output
    assert "Screen:  Layer 2\nBanks:   2 5\nEntry:   8000, with SP BFF0" in text
    assert json.loads(CliRunner().invoke(info, [str(file), "--json"]).output)["model"] == "next"


def test_other_peoples_files_are_accounted_for_to_the_last_byte():
    files = sorted(media("next/nex-format").glob("*.nex"))
    assert [read(file).content.extra_bytes for file in files] == [0] * 7
