"""Debugging built/game.asm, which has a routine at C000 in each of two banks."""

from pathlib import Path

import pytest
from click.testing import CliRunner

import zxemu
from zxemu.cli import main
from zxemu.testing.artefacts import failure_report

SLD = Path(__file__).parent / "built" / "game.sld"
START = "3e11 01fd7f ed79 cd00c0 3e13 01fd7f ed79 cd00c0 210090 110190 011027 edb0 0603 10fe"
REST = "fb 76 cd0060 18fe 34 c9"
BANKED = "2107c0 cd2a80 c9"


@pytest.fixture
def game():
    zx = zxemu.Machine("128k")
    zx.memory[0x8000:0x802C] = bytes.fromhex(START + REST)
    zx.memory[0x6000:0x6009] = bytes.fromhex("011027 0b 78 b1 20fb c9")
    zx.memory[0x8181:0x8183] = bytes.fromhex("fb c9")
    zx.memory[0xBEFF:0xBF01] = bytes.fromhex("8181")
    zx.banks[1][:16] = bytes.fromhex(BANKED + "00") + b"Overture"
    zx.banks[3][:8] = bytes.fromhex(BANKED + "0a")
    zx.cpu.pc, zx.cpu.sp, zx.cpu.iy, zx.cpu.i, zx.cpu.im = 0x8000, 0x7000, 0x5C3A, 0xBE, 2
    zx.symbols.load(SLD)
    return zx


def lines_stepped(zx, count, **how):
    numbers = []
    for _ in range(count):
        assert zx.debug.step_source(2, **how) is None
        numbers.append(zx.symbols.source_at(zx.cpu.pc, zx.paging.ram if zx.cpu.pc >= 0xC000 else 2))
    return [line.number for line in numbers]


@pytest.mark.parametrize("where", ["level_draw", "game.asm:43", "game.asm:42"])
def test_a_breakpoint_is_met_only_in_its_own_bank(game, where):
    point = game.debug.break_at(where)
    stop = game.debug.resume()
    assert (stop.pc, stop.bank, point.hits) == (0xC000, 3, 1)
    assert str(stop) == "Stopped at 3:$C000 (level_draw, game.asm:43)."


def test_a_line_of_a_macro_stops_in_each_use(game):
    game.debug.break_at("game.asm:7")
    assert [game.debug.resume().pc, game.debug.resume().pc] == [0x8005, 0x800F]


def test_stepping_into(game):
    assert lines_stepped(game, 9) == [12, 35, 36, 26, 27, 37, 13, 14, 43]


@pytest.mark.parametrize("over", [False, True])
def test_repeats_interrupts_and_code_with_no_source_are_passed(game, over):
    game.run_until(pc="game.asm:18")
    game.cpu.iff1 = game.cpu.iff2 = True
    with game.hook("tick", lambda zx: None) as ticks:
        assert lines_stepped(game, 8, over=over) == [19, 20, 20, 20, 21, 22, 23, 24]
    assert ticks.hits > 6  # 3 frames of LDIR, a HALT, and 3 frames of delay


def test_stepping_over(game):
    assert lines_stepped(game, 4, over=True) == [12, 13, 14, 15]
    assert (game.banks[1][7], game.banks[3][7]) == (1, 11)


@pytest.mark.parametrize(("address", "steps_before"), [(0x8002, 0), (0x802A, 1)])
def test_a_breakpoint_within_a_step_stops_it(game, address, steps_before):
    lines_stepped(game, steps_before, over=True)
    game.debug.break_at(address)
    assert game.debug.step_source(over=True).pc == address


def test_a_loop_within_a_line(game):
    game.memory[0x8000:0x8007] = bytes.fromhex("00 0b 78 b1 20fb 00")  # counts BC down
    game.cpu.bc = 0
    assert lines_stepped(game, 1) == [12]
    assert game.tstates == 4 + 65536 * 26 - 5 + 4


def test_a_line_that_never_ends(game):
    game.memory[0x8002:0x8004] = bytes.fromhex("18fe")
    with pytest.raises(zxemu.Timeout, match="no source line started"):
        game.debug.step_source(0.1)


def test_stepping_needs_source(zx):
    with pytest.raises(zxemu.UsageError, match="No source lines"):
        zx.debug.step_source()


def test_a_trace_knows_the_bank_of_each_step(game):
    with game.debug.trace() as trace:
        game.run_until(pc="game.asm:15")
    assert [(s.bank, s.label, s.text, s.source.number) for s in trace if s.pc == 0xC000] == [
        (1, "music_play", "LD HL,beat", 35),
        (3, "level_draw", "LD HL,rows", 43),
    ]
    assert str(trace[3]).endswith("game.asm:12  call music_play")
    assert trace[3].text == "CALL music_play"


def test_a_backtrace_finds_a_caller_that_is_paged_out(game):
    game.memory[0x802A:0x8033] = bytes.fromhex("3e14 01fd7f ed79 00 c9")
    game.run_until(pc=0x8031)
    assert game.paging.ram == 4
    assert [frame.label for frame in game.debug.backtrace()[1:]] == ["music_play+3", "start+7"]


def test_a_failure_report(game, tmp_path):
    game.debug.break_at("bump", when="(rows) == 10 and (beat) == 1")
    game.debug.resume()
    pytest.LineMatcher(failure_report(game, tmp_path, "a").splitlines()).fnmatch_lines(
        [
            "802A  34 * INC (HL) * bump * game.asm:26  bump: inc (hl)",
            "#0  802A  bump *",
            "#1  C003  level_draw+3 * game.asm:44  call bump",
            "#2  8011  start+17 * game.asm:14  call level_draw",
        ]
    )


def test_the_prompt(game, tmp_path):
    game.save(tmp_path / "game.szx")
    commands = """break level_draw+3
        break game.asm:26 if (hl) == 10 and not zero
        over
        into
        c
        c
        bt
        source pc 3
        dis music_play 1
        mem title 2
        find "Over" ? $75
        find 1 2 3 4 5
        set carry 1
        regs
        source 0
        break game.asm:99"""
    arguments = ["debug", str(tmp_path / "game.szx"), "--symbols", str(SLD)]
    result = CliRunner().invoke(main, arguments, commands, catch_exceptions=False)
    pytest.LineMatcher(result.stdout.splitlines()).fnmatch_lines(
        [
            "1: breakpoint at 3:$C003 (level_draw+3, game.asm:44)",
            "8007 * game.asm:12  call music_play",
            "C000 * music_play * game.asm:35  ld hl,beat",
            "Stopped at 3:$C003 *",
            "Stopped at 2:$802A (bump, game.asm:26).",
            "#1  C003  level_draw+3 *",
            ">   26  bump:   inc (hl)",
            "    27          ret",
            "music_play:",
            "C000 * LD HL,beat * game.asm:35  ld hl,beat",
            "C008  4F 76 *",
            "1:$C008 (title)",
            "It is not there.",
            "* F=???????C *",
            "No source line is known for $0000.",
            "*game.asm has no code at or after line 99.*",
        ]
    )
