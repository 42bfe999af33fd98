"""`zxemu run` in a real window under Xvfb, worked by xdotool and judged by its pixels."""

import os
import subprocess
import sys

import pytest

from tests.outside import media, program
from tests.player.desktop import RealWindow, x_server
from tests.player.games import listing


@pytest.fixture(scope="module")
def display():
    with x_server() as name:
        yield name


@pytest.fixture
def launch(display, tmp_path):
    windows = []

    def launch(*arguments, **options):
        windows.append(RealWindow(display, tmp_path, arguments, **options))
        windows[-1].wait_until_open()
        return windows[-1]

    yield launch
    for window in windows:
        assert window.close() == 0, window.output()
        assert "Traceback" not in window.output() and "pygame" not in window.output()


def basic_prompt(launch):
    window = launch()
    window.xdotool("key", "Escape")  # the catalogue
    window.wait_for_text("1982 Sinclair")
    return window


def test_ascii_ascent_is_played_with_the_arrows(launch):
    window = launch(media("tenliners/ascii-ascent.tap"))

    def player_at():
        index = window.text().find("@")
        return divmod(index, 33) if index >= 0 else None

    row, column = window.wait_for(player_at)
    for key, place in (("Right", (row, column + 1)), ("Left", (row, column))):
        window.wait_until_still()  # the game ignores keys while the monsters move
        window.xdotool("key", key)
        window.wait_for(lambda place=place: player_at() == place)
    window.wait_for_text("H:10(10)")


@pytest.mark.parametrize("layout", ["us", "de", "fr"])
def test_symbols_are_typed_on_the_48k_from_any_layout(launch, display, layout):
    subprocess.run([program("setxkbmap"), "-display", display, layout], check=True)
    try:
        window = basic_prompt(launch)
        window.xdotool("type", "--delay", "15", 'p"Zy: (a+b)=$@[?]";12*39')
        window.xdotool("key", "BackSpace", "Return")
        window.wait_for_text("Zy: (a+b)=$@[?]36")
    finally:
        subprocess.run(["setxkbmap", "-display", display, "us"], check=True)


def test_symbols_are_typed_on_the_zx80(launch):
    media("roms/zx80.rom")
    window = launch("--model", "zx80", model="zx80")
    window.xdotool("key", "Escape")
    window.wait_for_text("K")
    window.xdotool("type", "--delay", "15", 'o"a: (b+c)=$?";12*39')
    window.xdotool("key", "BackSpace", "Return")
    window.wait_for_text("A: (B+C)=$?36")


def test_quick_save_quick_load_and_rewind(launch):
    window = basic_prompt(launch)
    window.xdotool("type", "p6*7\r")
    window.wait_for_text("42")
    window.xdotool("key", "F2")
    window.wait_for(lambda: list(window.saves.glob("*.szx")))
    window.xdotool("type", "p8*9\r")
    window.wait_for_text("72")
    window.xdotool("key", "F3")
    window.wait_for(lambda: "72" not in window.text() and "42" in window.text())
    window.xdotool("keydown", "Prior")
    window.wait_for(lambda: "42" not in window.text())
    window.xdotool("keyup", "Prior")


def test_paste_and_resizing(launch):
    window = basic_prompt(launch)
    command = [program("xclip"), "-quiet", "-selection", "clipboard"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=window.environment, **pipes) as owner:
        try:
            owner.stdin.write('PRINT "£";5*5\n'.encode())
            owner.stdin.close()
            window.wait_for(lambda: window.run("xclip", "-o", "-selection", "clipboard"))
            window.xdotool("key", "ctrl+v")
            window.wait_for_text("£25")
        finally:
            owner.terminate()
    window.xdotool("windowsize", window.id, 400, 296)
    window.wait_for(lambda: window.pixels()[20].any(axis=1).sum() == 352)


def test_watch_reloads_and_survives_a_bad_edit(launch, tmp_path):
    file = listing(tmp_path, '10 PRINT "first"')
    window = launch(file, "--watch")
    window.wait_for_text("first")
    file.write_text('10 PRINT "unclosed\n')
    window.wait_for(lambda: "game.bas" in window.output())
    file.write_text('10 PRINT "second"\n')
    window.wait_for_text("second")


def test_watch_reloads_when_the_machine_code_changes(launch, tmp_path):
    (tmp_path / "a.bin").write_bytes(b"\x01\x01\x00\xc9")  # LD BC,1; RET
    window = launch(listing(tmp_path, '#rem a.bin\n10 PRINT "got ";USR 23760'), "--watch")
    window.wait_for_text("got 1")
    (tmp_path / "a.bin").write_bytes(b"\x01\x02\x00\xc9")
    window.wait_for_text("got 2")


def test_with_no_display_it_points_to_headless():
    hidden = ("DISPLAY", "WAYLAND", "SDL", "XDG_RUNTIME")
    environment = {k: v for k, v in os.environ.items() if not k.startswith(hidden)}
    if sys.platform != "linux":
        pytest.skip("only Linux can be without a desktop")
    command = [sys.executable, "-m", "zxemu", "run", "--frames", "1"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, "")
    assert "no display" in result.stderr and "--headless" in result.stderr


def test_a_captured_pointer_works_the_kempston_mouse(launch, tmp_path):
    file = tmp_path / "mouse.bas"
    file.write_text('10 PRINT AT 0,0;"x";IN 64479;" y";IN 65503;" b";IN 64223;"    ": GO TO 10\n')
    window = launch(file, "--addon", "mouse")
    window.wait_for_text("x0 y0 b255")
    window.xdotool("mousemove", "--window", window.id, 300, 300, "sleep", 0.3, "click", 1)
    window.wait_until_still()
    window.xdotool("mousemove_relative", "--", 40, -20, "mousedown", 1)
    window.wait_for_text("x20 y10 b253")
    window.xdotool("key", "shift+F2")
    window.wait_for_text("x20 y10 b255")
    window.xdotool("mouseup", 1, "mousemove", 1020, 760)
    assert window.xdotool("getmouselocation").startswith("x:1020 y:760")


def test_choices_for_the_file_on_the_command_line_outlast_the_window(launch, tmp_path):
    game = listing(
        tmp_path, '10 PRINT AT 0,0;"top ";PEEK 23733;" key ";CODE INKEY$;".  ": GO TO 10'
    )
    window = launch(game)
    window.wait_for_text("top 255")
    window.xdotool("key", "F9", "Down", "Left", "Up", "Return")  # from the 48K to the 16K
    window.wait_for_text("top 127")
    window.xdotool("key", "shift+F6", "Return", "q", "Escape", "keydown", "Up")
    window.wait_for_text("key 113.")
    window.xdotool("keyup", "Up")
    window.close()
    window = launch(game)
    window.wait_for_text("top 127")
    window.xdotool("keydown", "Up")
    window.wait_for_text("key 113.")
    window.xdotool("keyup", "Up")


def test_a_typed_poke_and_a_save_slot(launch, tmp_path):
    window = launch(listing(tmp_path, '10 PRINT AT 0,0;"lives ";PEEK 40000;". ": GO TO 10'))
    window.wait_for_text("lives 0.")
    window.xdotool("key", "shift+F3", "s", "Escape", "shift+F7", "Return")
    window.xdotool("type", "40000,99\r")
    window.wait_for_text("lives 99.")
    window.xdotool("key", "shift+F3", "Return")
    window.wait_for_text("lives 0.")


# ALSA complains of this one to the thread on which SDL lists devices.
DEVICE_OF_AN_ABSENT_CARD = """
defaults.namehint.showall on
pcm.broken {
    @args [ CARD ]
    @args.CARD { type string default { @func refer name absent } }
    type hw
    card $CARD
}"""


@pytest.mark.parametrize("devices", ["", DEVICE_OF_AN_ABSENT_CARD], ids=["none", "broken"])
def test_alsa_says_nothing_when_there_is_no_sound_card(display, devices, tmp_path):
    (tmp_path / "alsa.conf").write_text(devices)  # so that no host has a default device
    environment = os.environ | {"DISPLAY": display, "XDG_CONFIG_HOME": str(tmp_path)}
    environment |= {"SDL_AUDIODRIVER": "alsa", "ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf")}
    command = [sys.executable, "-m", "zxemu", "run", "--frames", "1"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=240)
    assert "no sound device" in result.stderr and "ALSA" not in result.stderr
