"""Control characters in files, and in their names, never reach the terminal."""

import os
import subprocess
import zipfile
from pathlib import Path

import pytest

import zxemu
from tests.cli.test_process import COMMAND, posix_only
from zxemu.formats.tape.contents import Kind, Tape, spectrum_file
from zxemu.formats.writing import encode
from zxemu.media import load_roms
from zxemu.models import MODELS
from zxemu.terminal import harmless

STEERING = "\x1b]0;x\x07\x9b"


def on_a_terminal(*arguments):
    import pty

    ours, its = pty.openpty()
    environment = os.environ | {"ZXEMU_MEDIA": "media"}
    shown = b""
    with subprocess.Popen(
        [*COMMAND, *arguments], stdin=subprocess.DEVNULL, stdout=its, stderr=its, env=environment
    ):
        os.close(its)
        try:
            while chunk := os.read(ours, 4096):
                shown += chunk
        except OSError:  # how Linux says that the other end has closed
            pass
    os.close(ours)
    return shown.decode()


def test_only_controls_are_spelled_out():
    assert harmless("£▚é\t\n\x1b\r\x7f\x9b\u202e") == "£▚é\t\n" + r"\x1b\r\x7f\x9b\u202e"


def test_errors_from_the_library_are_harmless_too():
    with pytest.raises(zxemu.FormatError, match=r"a\\x1b.tap: no such file"):
        zxemu.open("a\x1b.tap")


@posix_only
@pytest.mark.parametrize(
    "arguments",
    [
        "list bad.zip",
        "list titled.bas --exact",
        "build bad.bas -o a.tap",
        "info named.tap",
        "info a b" + STEERING,
        "roms import rom.zip",
        "test a.zx.toml",
        "debug answer.bas -c " + STEERING,
        "run out.bas --headless --host-port",
    ],
)
def test_nothing_steers_the_terminal(arguments):
    for name, member, data in [
        ("bad.zip", ".bas", "10 PRINT 1\n5x"),
        ("rom.zip", ".rom", load_roms(MODELS["48k"])),
    ]:
        with zipfile.ZipFile(name, "w") as archive:
            archive.writestr(STEERING + member, data)
    Path("bad.bas").write_text(f'10 PRINT 1\n#{STEERING}\n20 PRINT "\\{{{STEERING}}}"\n')
    Path("titled.bas").write_text("#program \x1b]0;x\x07\n10 PRINT 1\n")
    tape = Tape(spectrum_file(Kind.CODE, STEERING, b"a", 0))
    Path("named.tap").write_bytes(encode(tape, "named.tap"))
    Path("a.zx.toml").write_text('name = "\\u001b]0;x\\u0007"\nsteps = [{ wait_frames = 1 }]')
    Path("out.bas").write_text(
        "".join(f"{n} OUT 199,{ord(c)}\n" for n, c in enumerate(STEERING, 1))
    )
    shown = on_a_terminal(*arguments.split(" "))
    assert "]0;x" in shown
    assert not any(control in shown for control in ("\x1b]", "\x07", "\x9b"))
