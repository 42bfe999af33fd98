"""Traces, profiles and coverage."""

import pytest

import zxemu


def test_a_trace_shows_contention(zx, code):
    code("00 7e 77", 0x8000)
    zx.cpu.hl, zx.frame_tstates = 0x4000, 14335 - 8
    with zx.debug.trace() as trace:
        zx.debug.step(3)
    zx.step()
    # The read comes at 14335 and waits 6 T. The write comes at 14348, five into the pattern.
    assert [(s.frame_tstates, s.tstates, s.contention, s.text) for s in trace] == [
        (14327, 4, 0, "NOP"),
        (14331, 13, 6, "LD A,(HL)"),
        (14344, 8, 1, "LD (HL),A"),
    ]
    assert str(trace).splitlines()[2].startswith("  14331  13  6  8001  7E           LD A,(HL)")


def test_a_halt_and_its_interrupt_are_a_row_each(zx, code):
    code("fb 76", 0x8000)
    zx.frame_tstates = 60_000
    with zx.debug.trace() as trace:
        zx.run(tstates=1000)
        zx.debug.step(2)
    assert [(step.text, step.tstates) for step in trace] == [
        ("EI", 4), ("HALT", 4), ("(halted)", 69888 - 60008), ("(interrupt)", 13), ("PUSH AF", 11),
    ]  # fmt: skip


@pytest.mark.zx_models("48k", "zx80", "zx81")
def test_a_trace_has_no_gaps_and_keeps_the_latest(zx):
    start = zx.tstates
    with zx.debug.trace() as whole, zx.debug.trace(50) as latest:
        zx.run(frames=2)
    assert sum(step.tstates for step in whole) == zx.tstates - start
    assert list(latest) == whole[-50:]
    assert latest[-1].start + latest[-1].tstates == zx.tstates


@pytest.mark.zx_models("zx81")
def test_the_display_file_runs_as_nops(zx):
    with zx.debug.trace() as trace:
        zx.run(frames=1)
    assert {step.text for step in trace if step.pc > 0xC000} == {"NOP", "HALT", "(halted)"}


def test_a_profile_of_machine_code(zx, code):
    code("060a 3c 10fd c8 3d c9", 0x8000)
    zx.symbols.update(start=0x8000, loop=0x8002, tail=0x8005, end=0x8008)
    zx.cpu.pc = 0x9000
    with zx.debug.profile() as profile:
        tstates = zx.call("start", a=246)
    zx.run(frames=1)
    assert profile.addresses == {
        0x8000: (1, 7), 0x8002: (10, 40), 0x8003: (10, 9 * 13 + 8), 0x8005: (1, 11),
    }  # fmt: skip
    assert profile.tstates == tstates
    assert profile.labels == {"start": (1, 7), "loop": (10, 165), "tail": (1, 11)}
    assert [each.text for each in profile.missed("start", "end")] == ["DEC A", "RET"]
    assert profile.listing("start", "end").count("#####") == 2
    assert str(profile).splitlines()[1].split() == (
        ["125", "68.3%", "10", "8003", "10", "FD", "DJNZ", "loop", "loop+1"]
    )
    with pytest.raises(zxemu.UsageError):
        profile.table("routine")


def test_interrupts_are_not_runs(zx, code):
    code("fb 76 18fd", 0x8000)
    zx.frame_tstates = 1000
    with zx.debug.profile() as profile:
        zx.run(frames=4)
    assert profile.addresses[0x38] == (3, 3 * (13 + 11))
    assert profile.addresses[0x8001].runs == 4


PROGRAM = """\
# A comment, so that rows and lines differ
10 REM START
20 FOR I=1 TO 5
30 GO SUB 100
40 NEXT I
50 IF I=9 THEN GO TO 110
60 {}
100 RETURN

110 PRINT I
"""


@pytest.mark.zx_models("all")
@pytest.mark.parametrize("ending", ["STOP", "PRINT Z"])
def test_basic_lines_and_their_coverage(zx, tmp_path, ending):
    source = tmp_path / "a.bas"
    source.write_text(PROGRAM.format(ending))
    with zx.debug.profile() as profile:
        zx.load(source)
        zx.run_until(lambda: zx.basic.line == 60)
        zx.run(seconds=0.5)
        lines = profile.lines
        zx.run(seconds=0.5)
    assert profile.lines == lines  # the wait at the report belongs to no line
    assert {line: cost.runs for line, cost in lines.items()} == {
        10: 1, 20: 1, 30: 5, 40: 5, 50: 1, 60: 1, 100: 5,
    }  # fmt: skip
    assert profile.lcov(source).split("\n") == [
        "TN:", f"SF:{source}", "DA:3,1", "DA:4,5", "DA:5,5", "DA:6,1", "DA:7,1", "DA:8,5",
        "DA:10,0", "LF:7", "LH:6", "end_of_record", "",
    ]  # fmt: skip


def test_a_lines_time(zx):
    zx.basic.enter("10 PAUSE 1\n20 PAUSE 25\n30 DATA 1: DEF FN a()=1")
    with zx.debug.profile() as profile:
        zx.basic.execute("RUN")
    assert profile.lines[20].tstates == pytest.approx(25 * 69888, abs=3000)
    assert str(profile).splitlines()[1].endswith("1    20 PAUSE 25")


def test_time_at_the_prompt_goes_to_no_line_of_a_program_that_was_debugged(zx):
    zx.basic.enter("10 PRINT 1")
    zx.debug.break_at(0x9000)
    zx.basic.execute("RUN")
    with zx.debug.profile() as profile:
        zx.run(frames=2)
    assert profile.lines == {}
