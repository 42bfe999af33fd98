"""Other people's test programs. Their expected values come from real machines or from Fuse."""

import re

import numpy as np
import pytest
from PIL import Image

import zxemu
from tests.outside import media
from zxemu.board.assembly import set_plugged
from zxemu.board.devices.printers import ZxPrinter


def opened(name, model="48k", **options):
    return zxemu.open(media(f"conformance/{name}"), model, **options)


def run_scrolling(zx, text, seconds):
    """Run to the text, and return every line that was on the screen on the way."""
    lines = set()
    for _ in range(seconds):
        zx.memory[0x5C8C] = 0xFF  # SCR_CT, so that it does not ask "scroll?"
        zx.run(seconds=1)
        screen = zx.screen.text()
        lines |= {line.strip() for line in screen.split("\n")}
        if text in screen:
            return lines
    pytest.fail(f"{text} did not appear:\n{screen}")


def colours_of(file):
    """A picture's colour numbers, without BRIGHT."""
    is_lit = np.asarray(Image.open(media(f"pictures/{file}")).convert("RGB")) > 100
    return is_lit @ [2, 4, 1]


@pytest.mark.parametrize("name", ["z80full", "z80ccf", "z80memptr"])
def test_z80test(name):
    lines = run_scrolling(opened(f"z80test/{name}.tap"), "Result:", 500)
    assert "Result: all tests passed." in lines


@pytest.mark.slow
def test_zexall():
    zx = opened("zex/zexall.tap")
    lines = run_scrolling(zx, "Tests complete", 15_000)
    assert not [line for line in lines if "CRC" in line or "ERROR" in line]
    assert sum(line.endswith("OK") for line in lines) >= 67


@pytest.mark.parametrize(
    ("model", "name", "passes"), [("48k", "48K", 10), ("128k", "128K", 12), ("plus3", "+3", 9)]
)
def test_fusetest(model, name, passes):
    zx = opened("fusetest/fusetest.tap", model)
    zx.run_until(text="0 OK")
    screen = zx.screen.text()
    assert f"Machine type: {name}" in screen
    assert "Contention offset: 0x08" in screen
    assert (screen.count("passed"), screen.count("skipped")) == (passes, 12 - passes)


def test_fusetest_on_the_ts2068():
    """Only so far does it know this machine: see docs/accuracy.md."""
    zx = opened("fusetest/fusetest.tap", "ts2068")
    zx.run_until(pc=0xA000)
    zx.cpu.sp = 0x9F00  # its delays assume an uncontended stack
    zx.run_until(text="Floating bus")
    screen = zx.screen.text()
    assert "Machine type: TS2068" in screen
    assert "Contention offset: 0x08" in screen
    assert re.findall(r"(\S+)\.\.\. passed", screen)[:4] == ["n,(IX+d)", "DAA", "OUTI", "LDIR"]


@pytest.mark.parametrize(("late", "kind"), [(False, "TYPE1 (Early)"), (True, "TYPE2 (Late)")])
def test_butlers_timing_tests(late, kind):
    zx = opened("butler48/timing_tests_48k_v1.0.z80", late_timing=late)
    zx.run_until(text=kind)
    zx.type("\n")
    zx.run_until(text=re.compile("Complete|Fail"), timeout=200)
    assert "All Tests Complete 100% Pass" in zx.screen.text()


@pytest.mark.parametrize("number", [36, 37])
@pytest.mark.parametrize(("printer_port_mask", "verdict"), [(0, "Pass"), (0x04, "Fail")])
def test_butlers_floating_bus_tests_notice_a_zx_printer(number, printer_port_mask, verdict):
    zx = opened("butler48/timing_tests_48k_v1.0.z80")
    zx._board.device(ZxPrinter).port_mask = printer_port_mask
    set_plugged(zx._board, ZxPrinter, bool(printer_port_mask))
    zx.run_until(text="TYPE1 (Early)")
    zx.type(f"{number}\n")
    zx.run_until(text=re.compile(r"sp=\d+\s+(Pass|Fail)"))
    assert re.search(r"sp=\d+\s+(Pass|Fail)", zx.screen.text())[1] == verdict


@pytest.mark.parametrize("model", ["48k", "128k"])
def test_floatspy(model):
    zx = opened("floatspy/floatspy.tap", model)
    zx.run_until(text="I/O PORT")
    zx.type("t")
    zx.run_until(text="for ULA", timeout=400)
    zx.run(frames=10)
    assert f"Floating bus  OK  for ULA {model.upper()}" in zx.screen.text()


@pytest.mark.parametrize(
    ("model", "frame", "count"),  # as in the photographs of each real machine
    [("48k", 69888, "110E"), *((model, 70908, "114D") for model in ("128k", "plus2a", "plus3"))],
)
def test_eihalt(model, frame, count):
    zx = opened("woodmass/eihalt.tap", model)
    zx.run_until(text="0 OK")
    assert re.search(rf"(?s){frame} T.*Passed \({count}\).*Passed \(00\)", zx.screen.text())


def test_z80bltst():
    zx = opened("nexttests/z80bltst.tap")
    zx.run_until(text="0 OK")
    pairs = re.findall(r"(\w\w)=(\w\w)", zx.screen.text())
    assert len(pairs) == 60
    assert all(found == expected for found, expected in pairs)


@pytest.mark.parametrize("timing", ["early", "late"])
def test_screen_timing(timing):
    zx = opened(f"kosarev-screen-timing/screen_timing_{timing}.tap", late_timing=timing == "late")
    zx.run_until(text="PRESS ANY KEY")
    zx.type(" ")
    zx.run(seconds=5)
    enlarged = colours_of("kosarev-screen-timing/expected_output.png")
    top, left = np.argwhere(enlarged == 7).min(axis=0)  # of the white paper
    expected = enlarged[top + 3 - 6 * 20 :: 6, left + 3 - 6 * 28 :: 6][:58, :60]
    for frame in zx.frames(3):
        np.testing.assert_array_equal(frame.image[48 - 20 :, 48 - 28 :][:58, :60], expected)


@pytest.mark.parametrize(
    ("tape", "model", "render"),
    [("btime", "48k", "btime_48"), ("btime", "128k", "btime_128"), ("ptime", "128k", "ptime_128")],
)
def test_pictures_agree_with_spectron(tape, model, render):
    zx = opened(f"bobrowski/{tape}.tap", model)
    zx.run(seconds=10)
    expected = colours_of(f"spectron-renders/{render}.png")[::4, ::4]
    top = np.flatnonzero(expected[:, 200] == 6)[0]  # of the yellow paper
    assert any(
        (frame.image[40:240] & 7 == expected[top - 8 : top + 192]).all() for frame in zx.frames(32)
    )


def test_ir_contention_mirrors_the_border_bars():
    zx = opened("woodmass/IR_Contention.tap")
    zx.run(seconds=5)
    image = next(zx.frames(1)).image
    assert list(dict.fromkeys(image[20])) == [0, 2, 3, 4, 5]
    np.testing.assert_array_equal(image[20], image[260])


def test_float48k_first_sees_the_screen_at_14338():
    zx = opened("woodmass/Float48k.tap")
    zx.run_until(text="scroll?")
    readings = re.findall(r"(143\d\d) +(\d+)", zx.screen.text())
    assert next(tstate for tstate, value in readings if value != "255") == "14338"


def test_ulatest3():
    zx = opened("bobrowski/ulatest3.tap")
    zx.run_until(text=re.compile("14337 +FF FF 00 40 01 41 FF FF"))
    zx.run_until(text=re.compile("14457 +FF FF 1E 5E 1F 5F FF FF"))


@pytest.mark.parametrize(
    ("issue2", "line", "first"), [(False, 10, "191"), (True, 10, "255"), (True, 100, "191")]
)
def test_keyboard_issue(issue2, line, first):
    zx = opened("keyboard/testissuekeyboard.tap", issue2=issue2)
    zx.basic.enter(f"RUN {line}")
    zx.run_until(text="scroll?")
    assert zx.screen.text().split()[2:6] == [first, "255"] * 2
