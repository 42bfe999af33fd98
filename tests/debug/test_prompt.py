"""`zxemu debug`, and the host port on the command line."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from zxemu.cli import main

PROGRAM = "10 FOR i=1 TO 5\n20 POKE 40000,i\n30 NEXT i\n40 INPUT a$\n50 PRINT a$\n"


@pytest.fixture
def debug(tmp_path, monkeypatch, zx):
    monkeypatch.chdir(tmp_path)
    Path("a.bas").write_text(PROGRAM)
    zx.memory[0x8000:0x800B] = bytes.fromhex("0603 cd0980 10fb 18fe 34 c9")
    zx.cpu.pc, zx.cpu.hl, zx.cpu.iff1 = 0x8000, 0x9000, False
    zx.save("code.szx")
    Path("code.sym").write_text("start EQU 08000H\nbump EQU 08009H\n")

    def run(file, commands, exit_code=0):
        result = CliRunner().invoke(main, ["debug", file], commands, catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return pytest.LineMatcher(result.stdout.splitlines())

    return run


def test_machine_code(debug):
    commands = """break bump if b == 2
        c
        finish
        mem hl 1
        back 2
        mem $9000 1
        breaks
        delete 1
        dis start 2
        set pc start+2
        next
        watch hl if (hl) > 2
        continue
        delete all
        trace 2
        poke 9000h 65 0x42
        mem 36864 2
        profile 0.01 label
        save b.szx
        quit
        never"""
    debug("code.szx", commands).fnmatch_lines(
        [
            "1: breakpoint at $8009 (bump) if b == 2",
            "Stopped at $8009 (bump).",
            "AF=* BC=02*",
            "8005  10 FB        DJNZ $8002 * start+5",
            "9000  02 *",
            "8009  34 *",
            "9000  01 *",
            "1: *, 2 hits",
            "start:",
            "8002  CD 09 80     CALL bump",
            "8005 *",
            "$8009 (bump) wrote $03 to $9000 *",
            "frame T *",
            "*  10 * 800A  C9 * RET *",
            "9000  41 42 * AB",
            "*100.0%*  start",
        ]
    )
    assert Path("b.szx").exists()


def test_basic(debug):
    commands = (
        'line 20 if i = 4\nc\nnextline\ndelete 1\nline 50 if a$ = "hi"\n'
        "type hi\\n\nc 1\nscreen\nlist\nvars\nenter PRINT 7\nport 254 read\nc\nregs\nhelp"
    )
    debug("a.bas", commands).fnmatch_lines(
        [
            "BASIC line 20 POKE 40000,i",
            "i=4",
            "BASIC line 30 NEXT i",
            "BASIC line 50 PRINT a$",
            "Ran for 1 s.",
            "* |hi *",
            "*40 INPUT a$",
            "i=6  a$='hi'",
            "* read $?F from port $??FE.",
            "48k, * from power-on*",
            "watch ADDRESS*",
        ]
    )


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("brake 1", "Did you mean break?"),
        ("break", "Usage: break ADDRESS"),
        ("break 80A0", "hexadecimal as $80A0"),
        ("break bumb", "Did you mean 'bump'?"),
        ("break 70000", "0 to 65535"),
        ("break 1 if a", "one comparison"),
        ("break 1 if z == 1", "no symbol 'z'"),
        ("line 10 if a$ = b", "cannot be compared"),
        ("watch 1 2 poke", "Choose from"),
        ("delete 3", "no breakpoint 3"),
        ("continue soon", "not a number of seconds"),
        ("back", "history holds 0 steps"),
        ("set x 1", "no register"),
        ("set hl -1", "hl must be 0 to 65535, not -1"),
        ("mem (hl", "brackets do not match"),
        ('line 10 if a$ = "', "Give text in quotes"),
        ('line 10 if a = "x"', "Give a number"),
        ("poke 65535 1 2", "past the last address"),
        ("poke 40000 256", "0 to 255"),
        ("profile 1 routine", "Choose from"),
        ("symbols absent.sym", "cannot be read"),
    ],
)
def test_a_mistake_is_explained_and_the_prompt_goes_on(debug, command, complaint):
    output = debug("code.szx", command + "\ndis pc 1", exit_code=2)
    assert complaint in output.lines[0]
    assert "LD B,$03" in output.lines[-1]


def test_the_host_port_on_the_command_line(tmp_path):
    (tmp_path / "a.bas").write_text("10 OUT 199,79: OUT 199,75: OUT 199,13: OUT 207,42\n")
    arguments = ["run", str(tmp_path / "a.bas"), "--headless"]
    result = CliRunner().invoke(main, [*arguments, "--host-port"])
    assert (result.stdout, result.exit_code) == ("OK\n", 42)
    result = CliRunner().invoke(main, arguments)
    assert (result.stdout, result.exit_code) == ("", 0)


def test_sums_can_hold_bytes_in_memory(debug):
    commands = """poke $9000 7 30
        poke $9007 100
        set a (hl)+(hl+1)-2
        set b (hl+(hl))
        set c -1+3
        R"""
    debug("code.szx", commands).fnmatch_lines(["AF=23* BC=6402 *"])
