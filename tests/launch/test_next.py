"""Starting things on the Next. All but the first tests need its operating system."""

import pytest
from click.testing import CliRunner

import zxemu
from tests.assembling import assemble, start
from tests.blank import blank
from tests.formats.next_programs import nex
from tests.formats.samples import zipped
from tests.outside import media
from zxemu.board.devices.next.card import CardSlot
from zxemu.cli.list import command as list_command
from zxemu.cli.run import command as run_command
from zxemu.formats.card.reading import Volume
from zxemu.formats.reading import read
from zxemu.machine.machine import board_of

# Opens the file named after it by the system's esxDOS calls, and reads 4 bytes to 9000.
READS_FILE = assemble("""
    ld a,42 | ld ix,{name} | ld b,1 | rst 8 | defb $9A
    ld ix,$9000 | ld bc,4 | rst 8 | defb $9D
    di | halt
    name:""")
READER = READS_FILE + b"data/level.bin\0"


@pytest.fixture
def system():
    media("roms/enNextZX.rom")
    media("next/sd")


def snapshot_of(model, tmp_path, source, suffix=".sna"):
    zx = blank(model)
    start(zx, "ld bc,$7FFD | ld a,$10 | out (c),a", 0x9000)  # 48 BASIC, as the system's calls need
    zx.run(tstates=29)
    start(zx, source, sp=0xBF00)
    zx.save(file := tmp_path / "a.sna")
    return file.rename(file.with_suffix(suffix))


@pytest.mark.parametrize(("model", "bank", "timing"), [("48k", 0, 1), ("128k", 3, 2)])
def test_a_spectrums_snapshot_keeps_its_paging_and_timing(model, bank, timing, tmp_path):
    source = "ld bc,$7FFD | ld a,$13 | out (c),a | ld a,99 | ld ($C000),a | halt"
    zx = blank("next")
    board_of(zx).device(CardSlot).add({"kept": b"!"})
    zx.load(snapshot_of(model, tmp_path, source))
    zx.run(2)
    assert (zx.banks[bank][0], zx.nextregs[3] >> 4 & 7) == (99, timing)
    assert zx.memory[0] == 6  # ROM 3 of the stand-in
    assert zx.nextregs[0x82] == 0xFF  # the ports that are switched on
    assert Volume(board_of(zx).device(CardSlot).image).files()["kept"] == b"!"


def test_a_nex_needs_a_next():
    with pytest.raises(zxemu.FormatError, match="Use the model next"):
        blank("48k").load(nex({}))


def test_a_saved_file_outranks_the_one_beside_the_nex(system, tmp_path):
    files = {"g/data/level.bin": b"LVL1", "saves/program/data/level.bin": b"MINE"}
    for path, data in files.items():
        (tmp_path / path).parent.mkdir(parents=True)
        (tmp_path / path).write_bytes(data)
    (tmp_path / "g/game.nex").write_bytes(nex({2: READER}))
    zx = zxemu.open(tmp_path / "g/game.nex", card=tmp_path / "saves")
    zx.run(5)
    assert zx.memory[0x9000:0x9004] == b"MINE"


@pytest.mark.parametrize("way", ["folder", "zip", "member", "zip's bytes"])
@pytest.mark.parametrize("name", ["game.nex", 'a "gämé".nex'])
def test_a_nex_finds_the_files_beside_it(system, way, name, tmp_path):
    files = {f"g/{name}": nex({2: READER}), "g/data/level.bin": b"LVL1"}
    (tmp_path / "g/data").mkdir(parents=True)
    (archive := tmp_path / "g.zip").write_bytes(zipped(files))
    for path, data in files.items() if way == "folder" else ():
        (tmp_path / path.replace('"', "'")).write_bytes(data)
    file = {
        "folder": tmp_path / "g" / name.replace('"', "'"),
        "zip": archive,
        "member": archive / "g" / name,
        "zip's bytes": archive.read_bytes(),
    }[way]
    zx = zxemu.open(file)
    assert (zx.model, zx.cpu.pc, zx.cpu.sp) == ("next", 0x8000, 0xBFF0)
    zx.run(5)
    assert zx.memory[0x9000:0x9004] == b"LVL1"


@pytest.mark.parametrize("version", ["1.2", "1.3"])
def test_a_nex_can_read_on_in_its_own_file(system, version):
    code = assemble("ld a,c | ld ix,$9000 | ld bc,4 | rst 8 | defb $9D | di | halt")
    kind = 1 if version == "1.3" else 0
    zx = zxemu.open(
        nex(
            {2: code},
            version=version,
            screens=kind << 6,
            later_screen=kind,
            handle=1,
            extra=b"more",
        )
    )
    assert zx.nextregs[0x70] >> 4 == kind
    zx.run(5)
    assert zx.memory[0x9000:0x9004] == b"more"


def test_what_the_loader_refuses_changes_nothing(system):
    data = bytearray(nex({2: b""}))
    data[135] = 15  # a core from the future
    zx = zxemu.Machine("next")
    with pytest.raises(zxemu.FormatError, match='says "Update core"'):
        zx.load(bytes(data))
    assert zx.tstates == 0


@pytest.mark.parametrize(
    ("model", "extra"), [("48k", b""), ("128k", b"its own data" * 999)], ids=["48k", "128k"]
)
def test_a_snx_can_call_the_system(system, model, extra, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/level.bin").write_bytes(b"LVL2")
    source = "defb " + ",".join(map(str, READER))
    file = snapshot_of(model, tmp_path, source, ".snx")
    file.write_bytes(file.read_bytes() + extra)
    zx = zxemu.open(file)
    assert (zx.model, zx.cpu.pc) == ("next", 0x8000)
    zx.run(5)
    assert zx.memory[0x9000:0x9004] == b"LVL2"


@pytest.mark.parametrize("fast_load", [True, False])
def test_a_listing_loads_from_tape_and_runs_to_its_report(system, fast_load):
    listing = b'10 LET tile=6*7: PRINT "is ";tile\n'  # a keyword to NextBASIC
    zx = zxemu.open(listing, "next", name="a.bas", fast_load=fast_load)
    assert zx.basic.wait_for_report() == ("0", "OK", 10)
    assert "is 42" in zx.screen.text()
    assert (zx.tstates / zx.clock_hz > 8) != fast_load  # two pilot tones take 7 seconds


def test_a_listing_in_nextbasic_is_typed_in(system, tmp_path):
    text = "10 %a=%7 MOD 4\n20 PROC show(%REG 0)\n30 STOP\n40 DEFPROC show(n): PRINT n: ENDPROC\n"
    zx = zxemu.open(text.encode(), "next", name="a.bas")
    assert zx.basic.wait_for_report().code == "9"
    assert zx.screen.text().startswith("10 ")
    assert zx.basic.listing() == text
    zx.save(file := tmp_path / "a.zxstate")
    assert CliRunner().invoke(list_command, [str(file)]).output == text
    with pytest.raises(zxemu.FormatError, match=r"a\.bas:2:1: .*line 20"):
        zx.load(b"10 LAYER 0\n20 LAYER LAYER\n", name="a.bas")


def test_raw_code_is_called_and_comes_back(system):
    zx = zxemu.open(assemble("ld a,5 | ld ($F000),a | ret"), "next", address=0x8000)
    assert zx.cpu.pc == 0x8000
    assert (zx.basic.wait_for_report().code, zx.banks[0][0x3000]) == ("0", 5)


def test_usr_0_mode_has_48_basic(system):
    zx = zxemu.open(b"10 PRINT 6*7\n", "next", name="a.bas", usr0=True)
    assert zx.basic.wait_for_report() == ("0", "OK", 10)
    zx.basic.execute("OUT 32765,16: LET a=3")
    assert zx.nextregs[8] & 0x80  # the paging is not locked


def test_a_screen_is_shown(system):
    zx = zxemu.open(bytes(range(256)) * 27, "next", name="a.scr")
    zx.run(5)
    assert zx.memory[0x4000:0x5B00] == bytes(range(256)) * 27


def test_a_headless_run_comes_to_the_menu(system):
    result = CliRunner().invoke(run_command, ["--model", "next", "--headless", "--text"])
    assert "NextBASIC" in result.output


@pytest.mark.slow
def test_other_peoples_programs_come_to_their_first_instruction(system):
    for file in sorted(media("next").glob("nex*/*.nex")):
        assert zxemu.open(file.read_bytes()).cpu.pc == read(file).content.pc, file
