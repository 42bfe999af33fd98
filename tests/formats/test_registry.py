"""What must hold of every entry in the table of formats."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.basic.helpers import zxemu
from tests.formats import next_programs, samples
from tests.outside import REPOSITORY
from zxemu.formats.content import ScreenDump
from zxemu.formats.disk.blank import blank_disk
from zxemu.formats.disk.contents import System
from zxemu.formats.reading import parse
from zxemu.formats.registry import FORMATS, KINDS
from zxemu.formats.tape.contents import Tape, Zx8xBlock
from zxemu.formats.writing import encode

ZX80_IMAGE = bytes(8) + samples.words(0x4028, 0x4029) + bytes(28) + b"\x80"
ZX81_TAPE = Tape([Zx8xBlock(samples.zx81_image(), b"\xa6", "zx81")])
CONTENTS = {
    "tape": samples.opened(samples.program_tap(b"")),
    "snapshot": samples.snapshot("48k"),
    "screen": ScreenDump(samples.bank(1)[:6912]),
    "disk": blank_disk(System.BETA),
    "dsk": blank_disk(System.PLUS_3),
    "recording": samples.replay(),
    "o": Tape([Zx8xBlock(ZX80_IMAGE, b"", "zx80")]),
    "p": ZX81_TAPE,
    "p81": ZX81_TAPE,
}
READ_ONLY = {
    "hex": b":01800000C9B6\n:00000001FF\n",
    "dck": b"\0\2" + bytes(7 + 0x2000),
    "nex": next_programs.nex({}),
    "snx": encode(samples.snapshot("48k"), "x.sna"),
    "listing": b"10 PRINT 1\n",
}


def sample_of(entry):
    if not entry.write:
        return READ_ONLY[entry.name]
    return encode(CONTENTS.get(entry.name) or CONTENTS[entry.kind.name], f"x{entry.suffixes[0]}")


def test_no_suffix_or_name_is_claimed_twice():
    claims = [claim for f in FORMATS for claim in (f.name, *f.suffixes, *f.rare_suffixes)]
    assert len(claims) == len(set(claims))


@pytest.mark.parametrize("entry", FORMATS, ids=lambda entry: entry.name)
def test_a_format_is_known_by_its_content_and_described(entry, tmp_path):
    name = "only its name tells it from a sna.snx" if entry.name == "snx" else "nameless"
    (file := tmp_path / name).write_bytes(sample_of(entry))
    assert isinstance(parse(file.read_bytes(), "").content, entry.kind.record)
    facts = json.loads(zxemu("info", "--json", file).stdout)
    assert (facts["format"], facts["kind"]) == (entry.name, entry.kind.name)


def test_kinds_have_their_own_records():
    assert len({kind.record for kind in KINDS}) == len(KINDS)


def test_info_names_addons(tmp_path):
    state = replace(samples.snapshot("48k"), addons=("ay", "mouse"))
    (file := tmp_path / "a.szx").write_bytes(encode(state, file))
    assert "Add-ons: ay, mouse\nAY: " in zxemu("info", file).stdout


@pytest.mark.parametrize("name", ["tap", "tzx", "z80", "sna", "p"])
def test_a_file_imports_no_other_formats_reader(name, tmp_path):
    entry = next(each for each in FORMATS if each.name == name)
    (file := tmp_path / f"a.{name}").write_bytes(sample_of(entry))
    script = "import sys, zxemu.formats.writing, zxemu.formats.reading as r; r.read(sys.argv[1])"
    command = [sys.executable, "-c", f"{script}; print(*sys.modules)", file]
    modules = subprocess.check_output(command, cwd=REPOSITORY, text=True).split()
    last_parts = {module.rpartition(".")[2] for module in modules if module.startswith("zxemu")}
    deferred = {"tzx", "tzx_writing", "pzx", "csw", "wav", "szx", "zxstate", "z80", "sna", "dck"}
    deferred |= {"dsk", "trd", "scl", "filing", "rzx"}
    assert last_parts & deferred == {name} & deferred
