"""Tapes in every format, loaded by the real ROMs."""

import random

import pytest

import zxemu
from tests.formats import samples
from tests.formats.tape.hearing.test_recordings import worn
from tests.outside import media
from zxemu.formats.reading import read
from zxemu.formats.tape.contents import programs
from zxemu.formats.writing import encode

CODE = random.Random(0).randbytes(300)
LOADER = b'\0\x0a\x05\0\xef""\xaf\r'  # 10 LOAD ""CODE
BLOCKS = [
    *samples.saved(0, b"loader", LOADER, 10, len(LOADER)),
    *samples.saved(3, b"code", CODE, 40000, 0),
]
TAP = samples.tap(*BLOCKS)

either_way = pytest.mark.parametrize("fast", [True, False], ids=["fast", "pulses"])


def written(folder, source, suffix):
    if suffix == "worn.wav":
        data = samples.wav(-worn(samples.sound_of(source, 44100), 44100), 44100)
    else:
        data = encode(samples.opened(source), f"x.{suffix}")
    (folder / f"x.{suffix}").write_bytes(data)
    return folder / f"x.{suffix}"


@either_way
@pytest.mark.parametrize("suffix", ["tap", "tzx", "pzx", "csw", "wav", "worn.wav"])
def test_one_tape_in_each_format_loads_to_the_same_memory(suffix, fast, tmp_path):
    zx = zxemu.open(written(tmp_path, TAP, suffix), fast_load=fast)
    zx.run_until(text="0 OK, 10:1", timeout=1 if fast else 30)
    assert bytes(zx.memory[40000:40300]) == CODE


@either_way
@pytest.mark.parametrize("suffix", ["tap", "wav"])
def test_a_bad_checksum_gives_the_roms_report(suffix, fast, tmp_path):
    source = TAP[:-1] + bytes([TAP[-1] ^ 1])
    zx = zxemu.open(written(tmp_path, source, suffix), fast_load=fast)
    zx.run_until(text="R Tape loading error, 10:1", timeout=30)


@either_way
def test_stray_blocks_are_passed_and_the_last_needs_no_pause(fast, tmp_path):
    strays = [samples.standard(b""), samples.standard(samples.block(9, b"x")), samples.pause(0)]
    blocks = [*strays, *map(samples.standard, BLOCKS[:3]), samples.standard(BLOCKS[3], 0)]
    zx = zxemu.open(written(tmp_path, samples.tzx(*blocks), "tzx"), fast_load=fast)
    zx.run_until(text="0 OK, 10:1", timeout=45)
    assert bytes(zx.memory[40000:40300]) == CODE


def run_until_loaded(zx, address, data, timeout):
    zx.run_until(lambda: bytes(zx.memory[address : address + len(data)]) == data, timeout=timeout)


@either_way
@pytest.mark.parametrize("suffix", ["tzx", "pzx", "csw", "wav", "worn.wav"])
@pytest.mark.parametrize("model", ["zx80", "zx81"])
def test_zx8x_programs_load_from_each_format(model, suffix, fast, tmp_path):
    media({"zx80": "roms/zx80.rom", "zx81": "roms/zx81.edition3.rom"}[model])
    image = samples.zx80_image() if model == "zx80" else samples.zx81_image()
    zx = zxemu.open(written(tmp_path, image, suffix), fast_load=fast)
    (found,) = programs(samples.opened(image))
    assert zx.model == model
    run_until_loaded(zx, 0x4028 if model == "zx80" else 0x407D, found.program, 1 if fast else 20)


@either_way
def test_a_zx80_recording_from_another_emulator_loads(fast):
    media("roms/zx80.rom")
    zx = zxemu.open(media("zx80/testzx80.wav"), fast_load=fast)
    run_until_loaded(zx, 0x4028, programs(read(media("zx80/testzx80.wav")).content)[0].program, 20)


@either_way
def test_a_real_tzx_loads(fast):
    file = media("spectrum/bifrost-h.tzx")
    engine = read(file).content.blocks[-1].data[1:-1]
    run_until_loaded(zxemu.open(file, fast_load=fast), 57047, engine, 120)


@either_way
def test_a_real_turbo_loader_with_no_pauses_reaches_its_menu(fast):
    zx = zxemu.open(media("spectrum/copiador-primi.tzx"), fast_load=fast)
    zx.run_until(text="J-CARGAR", timeout=30)
    assert zx.tape.block >= 3
