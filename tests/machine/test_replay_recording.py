"""Our own RZX recordings, and other people's, in our player and in others."""

import os
import subprocess
import warnings
from importlib.resources import files

import pytest
from skoolkit import rzxplay

import zxemu
from tests.assembling import assemble, start
from tests.blank import blank
from tests.outside import media, program
from zxemu.formats.reading import read
from zxemu.machine.machine import board_of
from zxemu.machine.recording import open_recorder

# All in RAM, so that any ROM will do. Each IN and each interrupt leaves its mark on what follows.
_BODY = "IN A,(254) | ADD A,E | ADD A,(HL) | LD (HL),A | INC L | LD A,R | LD R,A | INC IX"
PROGRAMS = {
    "plain": (f"{_BODY} | HALT", "INC E | EX (SP),HL | EX (SP),HL | EI | RET"),
    "retriggered": (_BODY, "EI | INC E | RET"),
    "often disabled": (f"DI | {_BODY} | EI | NOP", "INC E | EI | RET"),
    "never enabled": (f"DI | {_BODY}", "RET"),
    "ld a,i": ("LD A,I | PUSH AF | POP BC | LD A,C | ADD A,D | LD D,A", "INC E | EI | RET"),
    "ei chain": ("EI | EI | EI | EI | EI | EI | EI | EI | EI | EI | EI | INC D", "INC E | RET"),
}
RECORDINGS = """ericfloaters exolon foxx garfield geminiwing gothik greenberet harddrivin
    metro-cross seto"""
REGISTERS = ("af", "bc", "de", "hl", "ix", "iy", "sp", "pc", "i", "r", "iff1", "im")


def running(name, model="48k", ending=""):
    body, handler = PROGRAMS[name]
    zx = blank(model, bytes(0x66) + assemble("INC D | RETN"))
    zx.memory[0xBE00:0xBF01] = b"\xbd" * 257
    start(zx, handler, 0xBDBD)
    source = f"loop: {body} | {ending} | JP {{loop}}"
    start(zx, source, iff1=1, iff2=1, im=2, i=0xBE, hl=0x9000, sp=0xA000)
    return zx


def play(zx, frames=30):
    for number in range(frames):
        (zx.key_down if number % 3 else zx.key_up)("SPACE", "A", "1")
        zx.run(frames=1)


def meddle(zx, folder):
    zx.save(folder / "earlier.szx")
    for deed in (
        lambda: zx.memory.__setitem__(0x9001, 99),
        lambda: zx.load(folder / "earlier.szx"),
        lambda: setattr(zx.cpu, "e", 7),
    ):
        for tstates in (0, 12_345):
            zx.run(tstates=tstates)
            deed()
            play(zx, 5)


def state(zx):
    banks = [bytes(board_of(zx).bank(number)) for number in board_of(zx).model.banks]
    return {name: getattr(zx.cpu, name) for name in REGISTERS}, banks


def replayed(file, like=None):
    zx = zxemu.open(file, **({"rom": board_of(like).rom} if like else {}))
    zx.replay.finish()
    return zx


def check_skoolkit_ends_as(zx, file, folder):
    """It ends the last frame with an interrupt too."""
    rzxplay.main(["--no-screen", "--quiet", str(file), str(folder / "end.szx")])
    zx = zx.fork()
    zx.replay.take_over()
    if zx.cpu.iff1:
        z = board_of(zx).z
        zx.frame_tstates, z.int_refused_at, z.iff2_copied_at = 0, -1, -1
        zx.step()
    theirs = zxemu.open(folder / "end.szx", rom=board_of(zx).rom)
    assert state(theirs) == state(zx)


@pytest.mark.parametrize("model", ["48k", "128k"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_recording_plays_to_the_same_end_here_and_in_skoolkit(name, model, tmp_path):
    zx, unrecorded, file = running(name, model), running(name, model), tmp_path / "a.rzx"
    with zx.record(file):
        play(zx)
    play(unrecorded)
    copy = replayed(file, zx)
    assert state(copy) == state(zx) == state(unrecorded)
    assert name == "ei chain" or copy.tstates == zx.tstates  # its frames span missed interrupts
    assert name == "ld a,i" or len(read(file).content.stretches) < 10
    check_skoolkit_ends_as(copy, file, tmp_path)


@pytest.mark.parametrize("name", PROGRAMS)
def test_pokes_and_loads_are_in_the_recording(name, tmp_path):
    zx, file = running(name), tmp_path / "a.rzx"
    with zx.record(file):
        meddle(zx, tmp_path)
    copy = replayed(file, zx)
    assert state(copy) == state(zx)
    check_skoolkit_ends_as(copy, file, tmp_path)


@pytest.mark.parametrize("model", ["48k", "plus3", "pentagon", "tc2048"])
@pytest.mark.parametrize("deed", ["nmi", "reset"])
def test_an_nmi_or_a_reset_is_in_the_recording(deed, model, tmp_path):
    zx = running("plain", model)
    with zx.record(tmp_path / "a.rzx"):
        play(zx, 3)
        getattr(zx, deed)()
        play(zx, 3)
    assert state(replayed(tmp_path / "a.rzx", zx)) == state(zx)


def test_a_recording_can_be_recorded_and_taken_over(tmp_path):
    zx = running("retriggered")
    with zx.record(tmp_path / "a.rzx"):
        play(zx)
    zx.load(tmp_path / "a.rzx")
    with zx.record(tmp_path / "b.rzx"):
        zx.replay.seek(20)
        zx.replay.take_over()
        play(zx, 5)
    assert state(replayed(tmp_path / "b.rzx", zx)) == state(zx)


def test_a_recorder_follows_a_rewind_and_stops_at_another_model(tmp_path):
    zx = running("plain")
    recorder, earlier = open_recorder(tmp_path / "a.rzx", zx, board_of(zx)), zx.fork()
    play(zx, 9)
    recorder.follow(board_of(earlier))
    play(earlier, 4)
    with pytest.warns(zxemu.ZxWarning, match="stops here, because the machine became"):
        recorder.follow(board_of(blank("128k")))
    recorder.close()
    assert state(replayed(tmp_path / "a.rzx", zx)) == state(earlier)


def test_what_cannot_be_recorded_is_refused_and_leaves_nothing_behind(tmp_path):
    with pytest.raises(zxemu.UsageError, match="RZX is for Spectrums"):
        blank("zx81").record(tmp_path / "a.rzx").__enter__()
    zx = blank("48k")
    with pytest.raises(zxemu.UsageError):
        zx.record(tmp_path / "a.rzx", tmp_path / "a.mp4").__enter__()
    with pytest.raises(zxemu.ZxError, match="nothing was run"), zx.record(tmp_path / "a.rzx"):
        pass
    assert board_of(zx).outside.observers == list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("fast_load", [True, False])
def test_loading_a_tape_is_in_the_recording_and_the_deck_keeps_out(fast_load, tmp_path):
    rom, file = (files("skoolkit") / "resources" / "48.rom").read_bytes(), tmp_path / "a.rzx"
    zx = zxemu.Machine(rom=rom, fast_load=fast_load)
    with zx.record(file):
        zx.load(b"10 PRINT 6*7\n", name="a.bas")
        zx.run_until(text="42")
    copy = zxemu.open(file, rom=rom)
    zx.save(tmp_path / "other.tap")
    copy.tape.insert(tmp_path / "other.tap")
    copy.replay.finish()
    assert (state(copy), copy.tape.progress) == (state(zx), 0)
    check_skoolkit_ends_as(copy, file, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in PROGRAMS if name != "ei chain"])
def test_fuse_plays_a_recording_to_the_same_end(name, tmp_path):
    """Only the recording can press the key that leads to Fuse's breakpoint."""
    fuse = program("fuse-sdl")
    zx = running(name, ending="LD A,239 | IN A,(254) | RRA | JP NC,45056")
    zx.memory[45056:45058] = assemble("JR 45056", 45056)
    (tmp_path / "48.rom").write_bytes(board_of(zx).rom)
    with zx.record(tmp_path / "a.rzx"):
        meddle(zx, tmp_path)
        play(zx)
        zx.key_down("0")
        zx.run_until(pc=45056)
        ours = [getattr(zx.cpu, register) for register in ("af", "de", "hl", "ix")]
        zx.run(frames=2)
    script = "break 45056|commands 1|print z80:af|print z80:de|print z80:hl|print z80:ix|exit 0|end"
    command = [fuse, "--rom-48", "48.rom", "--no-sound", "--speed", "1000", "--playback", "a.rzx"]
    command += ["--debugger-command", script.replace("|", "\n")]
    environment = os.environ | {"SDL_VIDEODRIVER": "dummy", "HOME": str(tmp_path)}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, timeout=20)
    assert [int(word, 16) for word in done.stdout.split()[-4:]] == ours


@pytest.mark.slow
@pytest.mark.parametrize("name", RECORDINGS.split())
def test_other_peoples_recordings_play_to_the_end(name, tmp_path):
    file = media(f"rzx/{name}.rzx")
    with warnings.catch_warnings(action="ignore", category=zxemu.ZxWarning):
        zx = replayed(file)
    assert zx.replay.finished
    if zx.model in ("48k", "128k"):
        check_skoolkit_ends_as(zx, file, tmp_path)
