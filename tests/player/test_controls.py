import subprocess
import sys
import wave

import pygame
import pytest
from PIL import Image

import zxemu
from tests.player.games import tape_that_prints
from tests.player.puppet import booted
from zxemu.player import play
from zxemu.player.menus.tape import other_sides
from zxemu.player.session.loading import is_loading
from zxemu.player.settings import load_settings

SHIFT = pygame.KMOD_LSHIFT
FAMILIES = ["48k", "128k", "ts2068", "zx80", "zx81"]


def test_pause_stops_the_machine_and_turbo_hurries_it(start):
    window = start()
    before = window.machine.frame_count
    window.tap("F8")
    window.run(5)
    assert window.machine.frame_count == before and "Paused" in window.messages
    window.tap("F8")
    window.down("PAGEDOWN")
    window.run(20)
    assert window.machine.frame_count > before + 20


def test_rewinding_undoes_a_reset(start):
    window = start()
    window.type("p6*7\n")
    window.run_until("42")
    window.run(50)
    window.tap("F5")
    window.run_until("1982")
    window.down("PAGEUP")
    window.run_until("42")
    window.up("PAGEUP")
    window.type("p7*8\n")
    window.run_until("56")


@pytest.mark.parametrize("model", FAMILIES)
def test_quick_save_and_load(start, model, tmp_path):
    window = start(model)
    window.tap("F3")
    assert "no quick save" in window.messages
    window.machine.memory[0x7000] = 42
    window.tap("F2")
    window.machine.memory[0x7000] = 0
    window.tap("F3")
    assert window.machine.memory[0x7000] == 42
    [file] = (tmp_path / "saves").iterdir()
    assert file.suffix == (".zxstate" if model.startswith("zx8") else ".szx")
    file.write_bytes(b"damaged")
    running = window.machine
    window.tap("F3")
    assert window.machine is running and file.name in window.messages


def test_screenshots_and_recordings_never_overwrite(start, tmp_path):
    window = start()
    for key, mod in (("F12", 0), ("F12", 0), ("F11", SHIFT), ("F12", SHIFT)):
        window.tap(key, mod=mod)
    window.run(50)
    window.tap("F11", mod=SHIFT)
    window.player.session.close()  # quitting finishes the WAV
    saves = tmp_path / "saves"
    assert {f.name for f in saves.iterdir()} == {"game.png", "game-2.png", "game.gif", "game.wav"}
    for name in ("game.png", "game.gif"):
        with Image.open(saves / name) as picture:
            assert picture.convert("RGB").tobytes() == window.machine.screen.pixels.tobytes()
    with wave.open(str(saves / "game.wav")) as sound:
        assert sound.getnframes() / sound.getframerate() == pytest.approx(50 / 50.08, abs=0.001)


@pytest.mark.parametrize("is_folder_blocked", [False, True])
def test_a_guests_save_goes_to_a_file(start, tmp_path, monkeypatch, is_folder_blocked):
    monkeypatch.chdir(tmp_path)
    if is_folder_blocked:
        (tmp_path / "saves").touch()
    window = start()
    window.machine.basic.enter("10 REM precious")
    window.type('s"../a"\n')
    window.run_until("Start tape")
    window.type("\n")
    window.run_until("0 OK")
    [file] = window.player.session.keepsakes.saved_tapes
    assert file.parent == (tmp_path if is_folder_blocked else tmp_path / "saves")
    assert str(file) in window.messages
    window.drop(file)
    window.run_until("0 OK")
    assert "precious" in window.machine.basic.listing()


@pytest.mark.parametrize("folder", [".", "absent"])
def test_a_tape_being_recorded_to_outlasts_a_rewind_and_cannot_end_the_game(
    start, tmp_path, folder
):
    machine = booted("48k")
    machine.tape.record_to(tmp_path / folder / "all.tap")
    window = start(machine)
    window.down("PAGEUP")
    window.run(1)
    window.up("PAGEUP")
    window.type('s"a"\n')
    window.run_until("Start tape")
    window.type("\n")
    window.run_until("0 OK")
    assert (tmp_path / folder / "all.tap").exists() == (folder == ".")
    assert (tmp_path / "saves" / "a.tap").exists()


@pytest.mark.parametrize("name", ["bad.tap", "bad.z80", "notes.doc", "absent/file.tap", "."])
def test_a_bad_dropped_file_leaves_the_game_alone(start, tmp_path, name):
    window = start()
    if "bad" in name or "notes" in name:
        (tmp_path / name).write_bytes(b"\x13\x00\x00")
    running = window.machine
    window.drop(tmp_path / name)
    assert window.machine is running and str(tmp_path) in window.messages


def test_a_missing_rom_leaves_the_game_alone(start, monkeypatch):
    monkeypatch.setattr("zxemu.media.roms.rom_folders", list)
    window = start()
    running = window.machine
    window.tap("F9")
    window.choose("TC2048")
    window.finish_opening()
    assert window.machine is running and "zxemu roms fetch tc2048" in window.messages
    window.tap("F9")
    window.choose("128K")
    window.finish_opening()
    window.run_until("Tape Loader")


def test_the_file_browser_opens_a_tape(start, tmp_path, monkeypatch):
    (tmp_path / "games").mkdir()
    tape_that_prints(tmp_path / "games" / "one.tap", "one")
    monkeypatch.chdir(tmp_path)
    window = start()
    window.tap("F6")
    for label in ("Open a file", "games/", "one.tap"):
        window.choose(label)
    window.finish_opening()
    window.run_until("0 OK")
    assert window.player.session.caption == "one on the ZX Spectrum 48K"


def test_the_tape_browser_swaps_sides_without_a_reset(start, tmp_path):
    first, second = (tape_that_prints(tmp_path / f"Side {s}.tap", f"side {s}") for s in "AB")
    (tmp_path / "Other.tap").touch()
    assert other_sides(first) == [second]
    window = start(zxemu.open(first))
    window.run_until("0 OK")
    running = window.machine
    window.tap("F7")
    window.choose("Insert Side B.tap")
    window.type('j""\n')
    window.run(200)
    assert window.machine is running and "side B" in running.basic.listing()


@pytest.mark.parametrize("hurries", [True, False])
def test_pulses_play_at_full_speed_unless_that_is_turned_off(start, tmp_path, hurries):
    window = start(zxemu.open(tape_that_prints(tmp_path / "a.tap", "a"), fast_load=False))
    window.player.settings.hurry_tapes = hurries
    window.machine.run_until(lambda: window.machine.tape.playing)
    before = window.machine.frame_count
    window.run(20)
    assert (window.machine.frame_count > before + 20) == hurries


def test_the_hurry_lasts_through_the_roms_waits_and_ends_with_the_load():
    machine = zxemu.open("demo", fast_load=False)
    assert not is_loading(machine)
    machine.run_until(lambda: machine.tape.playing)
    stopped_frames = 0
    while machine.cpu.pc < 0x8000:
        is_in_ld_bytes = 0x0556 <= machine.cpu.pc < 0x0605
        assert is_loading(machine) or not is_in_ld_bytes
        stopped_frames += is_in_ld_bytes and not machine.tape.playing
        machine.run(frames=1)
    assert stopped_frames > 100
    machine.run(frames=10)
    assert not is_loading(machine)


def test_the_printers_paper_is_shown_and_saved(start, tmp_path):
    window = start()
    window.tap("F10")
    blank = window.pixels()
    window.machine.basic.execute('LPRINT "on paper"')
    assert (window.pixels() != blank).any()
    window.tap("RETURN")
    assert (tmp_path / "saves" / "game.printout.txt").read_text().strip() == "on paper"
    with Image.open(tmp_path / "saves" / "game.printout.png") as picture:
        assert picture.width % 256 == 0


@pytest.mark.parametrize(
    ("kind", "port", "expression", "expected"),
    [
        ("kempston", 1, "IN 31", 2 + 16),
        ("sinclair", 1, "INKEY$", "6"),
        ("sinclair", 2, "INKEY$", "1"),
        ("cursor", 1, "INKEY$", "5"),
        ("timex", 1, "STICK(1,1)*10+STICK(1,2)", 40),
        ("timex", 2, "STICK(1,1)*10+STICK(1,2)", 4),
    ],
)
def test_the_arrows_work_each_joystick(start, kind, port, expression, expected):
    window = start("ts2068" if kind == "timex" else "48k")
    window.player.settings.joystick, window.player.settings.joystick_port = kind, port
    window.tap("F4", mod=SHIFT)
    window.machine.basic.enter(f'FOR n=1 TO 50: NEXT n: PRINT "got ";{expression};"."')
    window.down("LEFT")
    if kind == "kempston":
        window.down("LALT")
    window.run_until(f"got {expected}.")


def test_a_gamepad_comes_and_goes(start, monkeypatch):
    class Pad:
        get_instance_id = get_numhats = get_numbuttons = get_button = lambda *_: 1
        get_numaxes = lambda _: 2  # noqa: E731
        get_name = lambda _: "Test pad"  # noqa: E731
        get_axis = lambda _, axis: (0.9, 0.1)[axis]  # noqa: E731
        get_hat = lambda _, hat: (0, 1)  # noqa: E731

    monkeypatch.setattr(pygame.joystick, "Joystick", lambda index: Pad())
    window = start()
    window.player.settings.joystick = "kempston"
    window.machine.basic.enter('10 PRINT AT 0,0;"got ";IN 31;".": GO TO 10')
    window.machine.basic.enter("RUN")
    window.send(pygame.Event(pygame.JOYDEVICEADDED, device_index=0))
    window.run_until(f"got {1 + 8 + 16}.")
    window.send(pygame.Event(pygame.JOYDEVICEREMOVED, instance_id=1))
    assert "unplugged" in window.messages
    window.run_until("got 0.")


def test_a_steady_picture_hides_the_blank_and_does_not_change_the_machine(start):
    window = start("zx80")
    window.machine.basic.enter("10 GO TO 10")
    window.player.settings.steady_picture = True
    window.run(50)
    listing = window.player.session.game.image.copy()
    window.machine.basic.enter("RUN")
    window.machine.run(frames=5)
    plain = window.machine.fork()
    window.run(50)
    *_, blank = plain.frames(50)
    assert (window.player.session.game.image == listing).all() and not blank.synced
    assert (window.machine.tstates, window.machine.cpu.pc) == (plain.tstates, plain.cpu.pc)
    assert bytes(window.machine.memory[:]) == bytes(plain.memory[:])


def test_the_catalogue_starts_a_program_or_gives_way_to_typing(start):
    window = start()
    window.player.controls.offer_programs()
    window.type("p6*7\n")
    window.run_until("42")
    window.player.controls.offer_programs()
    window.choose("demo")
    window.finish_opening()
    assert window.machine.tape.file.name == "demo.tap"


def test_importing_the_player_prints_nothing():
    command = [sys.executable, "-c", "import zxemu.player"]
    assert subprocess.run(command, capture_output=True, check=True).stdout == b""


def test_the_settings_menu_keeps_its_changes(start, tmp_path):
    window = start()
    window.tap("F4")
    window.choose("Scanlines")
    window.tap("F9", mod=SHIFT)
    kept = load_settings(tmp_path / "config" / "settings.toml")
    assert (kept.scanlines, kept.volume) == (True, 60)


def test_bad_settings_are_named_and_the_defaults_used(start, tmp_path):
    (tmp_path / "config").mkdir()
    (tmp_path / "config" / "settings.toml").write_text("muted = true\nvolume = 900\n")
    window = start()
    assert "settings.toml, line 2" in window.messages and not window.player.settings.muted


@pytest.mark.parametrize("model", FAMILIES)
def test_every_overlay_opens_and_closes(start, model):
    window = start(model)
    plain = window.pixels()
    keys = [(key, 0) for key in ("F1", "F4", "F6", "F7", "F9", "F10")]
    for key, mod in keys + [(key, SHIFT) for key in ("F3", "F6", "F7")]:
        window.tap(key, mod=mod)
        assert (window.pixels() != plain).any(axis=2).mean() > 0.1
        window.tap(key, mod=mod)
        assert window.player.controls.overlay is None


def test_play_types_counts_frames_and_returns_the_machine(start):
    machine, frames = booted("48k"), []
    assert play(machine, title="t", frames=45, on_frame=frames.append, type_text="p7\n") is machine
    assert len(frames) == 45 and machine.screen.text().startswith("7")
