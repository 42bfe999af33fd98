"""`zxemu run --headless`."""

import wave
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import zxemu
from tests.basic.helpers import zxemu as command
from zxemu.media import places
from zxemu.models import MODELS

every_model = pytest.mark.parametrize("model", MODELS)


def headless(*arguments):
    result = command("run", "--headless", *arguments)
    if result.exit_code == 3:
        pytest.skip("the ROM is absent")
    return result


def test_a_file_alone_means_run_and_only_the_screen_goes_to_stdout():
    result = command("answer.bas", "--headless", "--text")
    lines = result.stdout.splitlines()
    assert (result.exit_code, [len(line) for line in lines]) == (0, [32] * 24)
    assert lines[-1].startswith("0 OK, 10:1")
    assert "chose the ZX Spectrum 48K" in result.stderr


@every_model
@pytest.mark.parametrize("speed", ["--fast-load", "--no-fast-load"])
def test_an_error_report_exits_with_1_and_the_outputs_are_still_written(model, speed):
    result = headless("fault.bas", "--model", model, speed, "--text", "--screenshot", "end.png")
    assert result.exit_code == 1
    assert "report 2 Variable not found, in line 20" in result.stderr
    assert "42" in result.stdout
    assert Image.open("end.png").width == (704 if model == "next" else 352)


@every_model
@pytest.mark.parametrize("speed", ["--fast-load", "--no-fast-load"])
def test_typing_comes_before_the_wait_for_the_report(model, speed):
    result = headless("echo.bas", "--model", model, speed, "--type", r"A B\n", "--text")
    assert (result.exit_code, "A BA B" in result.stdout) == (0, True)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [(r"a\r", "aa"), ("a\n", "aa"), (r"a\\n\n", r"a\na\n"), (r"\t£\n", r"\t£\t£")],
)
def test_escapes_in_typed_text(typed, shown):
    assert shown in headless("echo.bas", "--type", typed, "--text").stdout.split()


@pytest.mark.parametrize(("typed", "code"), [("", 0), (r"p1\n", 0), ("p1/0", 0), (r"p1/0\n", 1)])
def test_with_no_file_the_typed_command_gives_the_exit_code(typed, code):
    assert headless("--type", typed).exit_code == code


def test_until_comes_before_seconds_and_ignores_the_kind_of_report():
    Path("slow.bas").write_text('10 PAUSE 200: PRINT "ONE": PAUSE 25: PRINT "TWO";q\n')
    assert "TWO" not in headless("slow.bas", "--until", "ONE", "--text").stdout
    result = headless("slow.bas", "--seconds", 1, "--until", "ONE", "--text")
    assert (result.exit_code, "TWO" in result.stdout) == (0, True)


@pytest.mark.parametrize("stop", [(), ("--until", "NEVER")])
def test_a_timeout_exits_with_1_and_shows_the_screen(stop):
    result = headless("loop.bas", *stop, "--timeout", 2)
    assert result.exit_code == 1
    assert "In 2 emulated seconds" in result.stderr
    assert "|Program: loop" in result.stderr


def test_frames_gives_what_the_library_gives():
    assert (
        headless("demo", "--frames", 80, "--screenshot", "a.png", "--save", "a.szx").exit_code == 0
    )
    zx = zxemu.open("demo")
    zx.run(frames=80)
    assert np.array_equal(Image.open("a.png"), zx.screen.pixels)
    assert zxemu.open("a.szx").memory[:] == zx.memory[:]


def test_a_recorded_beep_has_its_length_and_pitch():
    Path("beep.bas").write_text("10 BEEP 3,9\n")  # the A above middle C
    assert headless("beep.bas", "--seconds", 2, "--record", "a.wav").exit_code == 0
    with wave.open("a.wav") as sound:
        rate, samples = sound.getframerate(), np.frombuffer(sound.readframes(-1), np.int16)
    assert len(samples) / rate == pytest.approx(2, abs=0.03)
    last_second = samples[-rate:] - samples[-rate:].mean()
    assert abs(np.fft.rfft(last_second)).argmax() == pytest.approx(440, abs=2)


def test_a_recorded_gif_moves():
    assert headless("demo", "--seconds", 2, "--record", "a.gif").exit_code == 0
    with Image.open("a.gif") as picture:
        assert (picture.size, picture.n_frames > 10) == ((352, 296), True)


@pytest.mark.parametrize("model", ["48k", "ts2068", "zx81"])
def test_the_paper_is_saved(model):
    Path("print.bas").write_text('10 LPRINT "PAPER"\n')
    assert headless("print.bas", "--model", model, "--printer", "paper.txt").exit_code == 0
    assert Path("paper.txt").read_text() == "PAPER\n"


@pytest.mark.parametrize(("model", "tape"), [("128k", "a.tap"), ("zx80", "a.o"), ("zx81", "a.p")])
def test_the_program_is_saved_as_a_tape(model, tape):
    assert headless("answer.bas", "--model", model, "--save", tape).exit_code == 0
    assert command("list", tape).stdout == "10 PRINT 6*7\n"


def test_what_the_guest_saves_is_kept_under_a_name_of_our_own(folder):
    Path("save.bas").write_text('10 SAVE "../up"\n')
    Path("saved-1.tap").write_text("mine")
    assert headless("save.bas", "--type", r"\n").exit_code == 0
    assert command("list", "saved-2.tap").stdout == '10 SAVE "../up"\n'
    assert Path("saved-1.tap").read_text() == "mine"
    for _ in range(2):
        assert headless("save.bas", "--type", r"\n", "--save-to", "all.tap").exit_code == 0
    assert Path("all.tap").read_bytes() == 2 * Path("saved-2.tap").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("absent.tap", "absent.tap: no such file"),
        ("empty.tap", "empty.tap: is empty"),
        ("place", "place: is a folder"),
        ("--model c64", "no model called 'c64'"),
        ("--ram 3", "RAM in K cannot be 3"),
        ("--rom loop.bas", "takes a ROM of 16384 bytes"),
        ("--seconds 1 --frames 1", "not both"),
        ("--seconds nan", "must be a number"),
        ("--type é", "cannot type 'é'"),
        ("--record a.mp3", "Name a .gif or a .wav"),
        ("--screenshot a.jpg", "End its name with .png"),
        ("--screenshot place", "it is a folder"),
        ("--save a.txt", "End it with: .szx"),
        ("--save absent/a.szx", "no such folder"),
        ("--save-to absent/a.tap", "no such folder"),
    ],
)
def test_bad_usage_exits_with_2(arguments, cause):
    Path("empty.tap").touch()
    Path("place").mkdir()
    result = headless(*arguments.split())
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_a_missing_rom_exits_with_3(folder, monkeypatch):
    monkeypatch.setenv("ZXEMU_MEDIA", str(folder / "media"))
    monkeypatch.setattr(places, "SYSTEM_ROM_FOLDERS", ())
    monkeypatch.setattr(places, "_PACKAGE", folder / "checkout" / "zxemu")
    result = command("run", "--headless", "--model", "zx80")
    assert result.exit_code == 3
    assert str(folder / "media") in result.stderr
    assert "zxemu roms fetch zx80" in result.stderr
