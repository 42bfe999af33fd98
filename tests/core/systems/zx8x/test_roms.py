"""The real ROMs on the circuits. The times are those measured under EightyOne's rules."""

import numpy as np
import pytest

import zxemu
from tests.outside import media
from zxemu.testing import booted

both = pytest.mark.zx_models("zx80", "zx81")


@pytest.mark.parametrize(("hz", "tstates", "lines"), [(50, 64167, 296), (60, 54231, 240)])
def test_zx80_frames(hz, tstates, lines):
    zx = booted("zx80", refresh_hz=hz)
    frames = list(zx.frames(5))
    assert {(f.tstates, f.synced, f.image.shape) for f in frames} == {(tstates, True, (lines, 352))}
    assert zx.screen.text().split("\n")[23].startswith("K")
    assert abs(sum(len(f.audio) for f in frames) - 5 * tstates * 44_100 / 3_250_000) < 1


@both
def test_lines_take_207_tstates(zx):
    zx.run(frames=1)
    times = []
    for _ in range(100):
        zx.run_until(pc=0x38)
        times.append(zx.tstates)
    assert set(np.diff(times)) == {207}


@pytest.mark.zx_models("zx80")
def test_the_zx80_is_blank_while_it_computes_and_space_breaks_in(zx):
    zx.basic.enter("10 GO TO 10\nRUN")
    *_, frame = zx.frames(10)
    assert not frame.synced
    assert not frame.image.any()
    assert zx.screen.text().isspace()
    zx.press("BREAK")
    assert zx.screen.text().split() == ["0/10"]


@pytest.mark.zx_models("zx81")
@pytest.mark.parametrize(("mode", "is_shown"), [("SLOW", True), ("FAST", False)])
def test_the_zx81_shows_a_picture_while_computing_only_in_slow(zx, mode, is_shown):
    zx.basic.enter(f'10 {mode}\n20 PRINT "HI"\n30 GOTO 30\nRUN')
    zx.run(seconds=2)
    assert [frame.synced for frame in zx.frames(5)] == [is_shown] * 5
    assert ("HI" in zx.screen.text()) == is_shown


def test_the_zx81_rom_in_a_zx80():
    zx = zxemu.Machine("zx80", rom=media("roms/zx81.edition3.rom"))
    zx.type("p1/4\n")
    zx.run_until(text="0.25")


def test_clckfreq_counts_the_frames_of_a_real_zx81():
    zx = zxemu.open(media("zx81/clckfreq.p"))
    zx.run_until(text="PERCENT")
    assert "FRAMES TAKEN:   1863" in zx.screen.text()


@pytest.mark.parametrize(
    ("name", "ram", "keys"), [("tetrishr.p", 16, "p"), ("wrx1k1.p", 16, "r\n")]
)
def test_hi_res_programs_hold_a_picture_that_is_not_text(name, ram, keys):
    zx = zxemu.open(media(f"zx81/{name}"), ram=ram)
    zx.run(seconds=5)
    zx.type(keys)
    zx.run_until(lambda: zx.screen.text().count("\ufffd") > 20)
    assert all(frame.synced for frame in zx.frames(50))


@both
def test_a_program_too_big_for_the_ram_says_what_it_needs(zx, tmp_path):
    for name in "ABCDEF" if zx.model == "zx80" else "AB":
        zx.basic.execute(f"DIM {name}(250)")
    file = tmp_path / ("big.o" if zx.model == "zx80" else "big.p")
    zx.save(file)
    with pytest.raises(zxemu.FormatError, match=r"big\.[op]: needs 4K of RAM.*--ram 4"):
        zxemu.open(file, ram=2)
    assert zxemu.open(file, ram=4).model == zx.model


@pytest.mark.zx_models("zx80")
@pytest.mark.parametrize("fast_load", [True, False])
def test_a_zx80_program_keeps_its_saved_variables(zx, tmp_path, fast_load):
    zx.basic.enter("10 PRINT 6*7")
    zx.save(tmp_path / "plain.o")
    zxemu.open(tmp_path / "plain.o", fast_load=fast_load).run_until(text="42")
    zx.basic.enter("10 PRINT A")
    zx.basic.execute("LET A=1234")
    zx.save(tmp_path / "held.o")
    zxemu.open(tmp_path / "held.o", fast_load=fast_load).run_until(text="1234")


@pytest.mark.zx_models("zx80")
def test_listing_machine_code_crashes_only_the_guest(zx):
    zx.basic.enter("1 REM " + "X" * 20)
    zx.memory[16427:16447] = bytes.fromhex("ED4B C9 F3 C3 FFFF 7676 CD") * 2
    zx.type("a\n")
    assert len(list(zx.frames(200))) == 200
    zx.reset()
    zx.basic.execute("PRINT 6*7")
    assert zx.screen.text().split()[0] == "42"


@pytest.mark.parametrize(
    ("name", "options", "lines"),
    [
        ("zx80/qs-defenda-quicksilva-1981-reconstruction.o", {}, 354),
        ("corpus/wrx/HERO.81", {"ram": 48, "addons": "lowram"}, 359),
    ],
)
def test_games_with_long_frames_are_steady(name, options, lines):
    zx = zxemu.open(media(name), **options)
    frames = [(frame.synced, frame.tstates // 207) for frame in zx.frames(600)]
    assert frames.count((True, lines)) > 50
