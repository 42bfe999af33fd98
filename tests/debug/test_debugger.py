"""Breakpoints, watchpoints and stepping."""

import pytest

import zxemu
from zxemu.debug import Break

LOOP = "10 LET A=0\n20 FOR I=1 TO 3\n30 LET A=A+I\n40 NEXT I\n50 PRINT A"


def state(zx):
    return zx.tstates, repr(zx.cpu), zx.memory[:], zx.screen.pixels.tobytes()


def test_a_breakpoint_stops_any_run(zx, code):
    code("0603 3c 10fd 18fe")
    with zx.debug.break_at(0x6002) as point:
        with pytest.raises(Break, match=r"Stopped at \$6002") as stop:
            zx.run(frames=1)
        assert (stop.value.kind, zx.cpu.pc, zx.cpu.b) == ("execute", 0x6002, 3)
        assert (zx.debug.resume().address, zx.cpu.b, point.hits) == (0x6002, 2, 2)
    with pytest.raises(zxemu.Timeout, match="no breakpoint"):
        zx.debug.resume(0.01)


def test_a_condition(zx, code):
    code("0609 3c 10fd 18fe")
    point = zx.debug.break_at(0x6002, when=lambda zx: zx.cpu.b == 4)
    zx.debug.resume()
    assert (zx.cpu.b, point.hits) == (4, 6)


@pytest.mark.zx_models("48k", "zx80")
@pytest.mark.parametrize(
    ("on", "expected"),
    [("write", [("write", 0x7001, 0x12, 0x6006)]), ("read", [("read", 0x7001, 0, 0x6000)])],
)
def test_memory_watchpoints(zx, code, on, expected):
    code("3a0170 213412 220070 220370 18fe")
    zx.debug.watch(0x7001, 2, on=on)
    stop = zx.debug.resume()
    assert [(stop.kind, stop.address, stop.value, stop.pc)] == expected
    with pytest.raises(zxemu.Timeout):
        zx.debug.resume(0.01)


def test_port_watchpoints(zx, code):
    code("3e7f dbfe 01fd7f 3e05 ed79 d3fe 18fe")
    zx.debug.watch_port(0xFE, on="read")
    zx.debug.watch_port(0x7FFD, mask=0x8002, on="write")
    assert str(zx.debug.resume()) == "$6002 read $BF from port $7FFE."
    assert str(zx.debug.resume()) == "$6009 wrote $05 to port $7FFD."
    with pytest.raises(zxemu.Timeout):
        zx.debug.resume(0.01)


@pytest.mark.zx_models("all")
def test_basic_lines(zx):
    zx.basic.enter(LOOP)
    zx.basic.enter("RUN")
    with zx.debug.break_at_line(30, when=lambda zx: zx.basic.variables["i"] == 2):
        assert zx.debug.resume().address == zx.basic.line == 30
    assert zx.basic.variables["a"] == 1
    assert [zx.debug.step_line().address for _ in range(4)] == [40, 30, 40, 50]


def test_step_over_calls_repeats_and_halts(zx, code):
    code("e1 23 e5 c9", 0x7010)  # skips a byte after its call
    code("c5 cd0870 c1 c9 0000 c9", 0x7000)
    code("cd0070 cd1070 ff af c40070 010001 edb0 fb 76 00")
    zx.cpu.hl = zx.cpu.de = 0x9000
    visited = []
    for _ in range(8):
        assert zx.debug.step_over() is None
        visited.append(zx.cpu.pc - 0x6000)
    assert visited == [3, 7, 8, 11, 14, 16, 17, 18]


def test_step_over_passes_an_interrupt_and_the_calculator(zx, code):
    code("ef a1 02 38 00")  # RST 28h: stack one, delete it, end
    zx.cpu.iff1, zx.frame_tstates = True, 0
    frames = zx.memory[0x5C78]
    zx.debug.step_over()
    assert (zx.cpu.pc, zx.memory[0x5C78]) == (0x6004, frames + 1)


def test_step_over_stops_at_a_breakpoint_within(zx, code):
    code("cd0460 00 c9")
    zx.debug.break_at(0x6000)
    zx.debug.break_at(0x6004)
    assert zx.debug.step_over().address == 0x6004


def test_step_out(zx, code):
    code("c5 c1 cd0670 c9 c9", 0x7000)
    code("cd0070 00")
    zx.debug.step(2)
    zx.debug.step_out()
    assert zx.cpu.pc == 0x6003


def test_a_halt_is_one_step(zx, code):
    code("fb 76")
    zx.debug.step(2)
    assert zx.cpu.pc == 0x38
    zx.debug.step_back()
    assert (zx.cpu.pc, zx.cpu.halted) == (0x6001, False)
    code("76")
    with pytest.raises(zxemu.Timeout):
        zx.debug.step(timeout=0.05)


@pytest.mark.zx_models("48k", "128k", "zx80", "zx81")
def test_step_back_gives_the_earlier_states(zx):
    zx.basic.enter("10 GO TO 10\nRUN")
    states = []
    for count in (1, 7, 400_000, 1, 900, 1):
        zx.memory[0x7000] += 1
        zx.key_down("A") if count == 900 else zx.release_keys()
        states.append((count, state(zx)))
        zx.debug.step(count)
    for count, earlier in reversed(states):
        zx.debug.step_back(count)
        assert state(zx) == earlier
    with pytest.raises(zxemu.UsageError, match="holds 0 steps"):
        zx.debug.step_back()


def test_step_back_from_a_watchpoint_in_an_ordinary_run(zx):
    zx.debug.watch(40000)
    with pytest.raises(Break) as stop:
        zx.basic.execute("POKE 40000,9")
    zx.debug.step_back()
    assert (zx.cpu.pc, zx.memory[40000]) == (stop.value.pc, 0)
    assert zx.debug.disassemble(count=1)[0].text == "LD (BC),A"


def test_no_step_back_over_a_run_that_was_not_recorded(zx):
    zx.debug.step(5)
    zx.run(frames=1)
    with pytest.raises(zxemu.UsageError, match="holds 0 steps"):
        zx.debug.step_back()


@pytest.mark.zx_models("48k", "plus3", "ts2068", "zx80", "zx81")
def test_debugging_changes_nothing(zx):
    zx.basic.enter(LOOP + "\nRUN")
    plain = zx.fork()
    zx.debug.watch(0x4000, 0x100, on="access", when=lambda _: False).remove()
    zx.debug.break_at(0x38, when=lambda _: False)
    with zx.debug.trace(10), zx.debug.profile():
        zx.run(frames=12)
    plain.run(frames=12)
    assert state(zx) == state(plain)


def test_with_nothing_set_the_fast_loop_runs(zx, monkeypatch):
    zx.debug.break_at(0).remove()
    zx.debug.profile().stop()
    zx.open_host_port()
    entries, library = [], zx._board.library
    call = library.call
    monkeypatch.setattr(
        library, "call", lambda name, *rest: (entries.append(name), call(name, *rest))
    )
    zx.run(frames=3)
    assert entries == ["run"]


@pytest.mark.parametrize(
    "misuse",
    [
        lambda debug: debug.break_at(65536),
        lambda debug: debug.break_at("nowhere"),
        lambda debug: debug.break_at(0, when=True),
        lambda debug: debug.break_at_line(0),
        lambda debug: debug.watch(65535, 2),
        lambda debug: debug.watch(0, on="poke"),
        lambda debug: debug.step(-1),
        lambda debug: debug.trace(0),
    ],
)
def test_misuse_is_explained(zx, misuse):
    with pytest.raises(zxemu.UsageError):
        misuse(zx.debug)
    assert zx.debug.breakpoints == ()


def test_a_stop_during_a_key_press_lets_the_key_go(zx):
    with zx.debug.break_at(0x38), pytest.raises(Break) as stop:
        zx.press("7")
    zx.run(frames=10)
    assert (stop.value.pc, zx.memory[0x5C08]) == (0x38, 0)  # LAST_K


@pytest.mark.parametrize("fast_load", [True, False])
def test_step_back_rewinds_the_tape(tmp_path, fast_load):
    (tmp_path / "a.bas").write_text("10 POKE 30000,1\n")
    zx = zxemu.open(tmp_path / "a.bas", fast_load=fast_load)
    before, twin = state(zx), zx.fork()
    zx.debug.watch(30000)
    zx.debug.step(400_000)
    zx.debug.step_back(zx.debug._monitor.probe.step_count)
    assert state(zx) == before
    zx.debug.resume()
    twin.run(tstates=zx.tstates - twin.tstates)
    assert state(zx) == state(twin)
