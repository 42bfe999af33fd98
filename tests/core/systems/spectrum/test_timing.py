"""Each model's frame, interrupt, contention and floating bus, against Fuse's figures."""

import pytest

from tests.assembling import assemble, execute, read_port, start, write_port
from tests.blank import blank

SINCLAIR_DELAYS, AMSTRAD_DELAYS = [6, 5, 4, 3, 2, 1, 0, 0], [1, 0, 7, 6, 5, 4, 3, 2]
TIMINGS = {  # line, frame, INT, first contended T-state, delays
    "48k": (224, 69888, 32, 14335, SINCLAIR_DELAYS),
    "128k": (228, 70908, 36, 14361, SINCLAIR_DELAYS),
    "plus2": (228, 70908, 36, 14361, SINCLAIR_DELAYS),
    "plus2a": (228, 70908, 32, 14361, AMSTRAD_DELAYS),
    "plus3": (228, 70908, 32, 14361, AMSTRAD_DELAYS),
    "tc2048": (224, 69888, 32, 14320, SINCLAIR_DELAYS),
    "ts2068": (224, 58688, 32, 9168, SINCLAIR_DELAYS),
}
every_model = pytest.mark.parametrize("model", TIMINGS)


@every_model
def test_frame_length(model):
    zx = blank(model)
    start(zx, "HALT")
    assert [frame.tstates for frame in zx.frames(3)] == [TIMINGS[model][1]] * 3
    assert zx.tstates == 3 * TIMINGS[model][1]


@every_model
def test_int_length(model):
    zx, length = blank(model), TIMINGS[model][2]
    for tstate, is_taken in ((0, True), (length - 1, True), (length, False)):
        start(zx, "NOP", iff1=1, im=1, sp=0x9000)
        zx.frame_tstates = tstate
        assert zx.step() == (13 if is_taken else 4)


@every_model
def test_memory_contention(model):
    zx, (line, _, _, first, delays) = blank(model), TIMINGS[model]

    def delays_from(tstate, count, address=0x4000):
        return [execute(zx, "NOP", address, tstate + n) - 4 for n in range(count)]

    assert delays_from(first - 2, 18) == [0, 0, *delays, *delays]
    assert delays_from(first + 191 * line + 120, 8) == delays
    assert delays_from(first + 129, 8) == delays_from(first + 192 * line, 8) == [0] * 8
    assert delays_from(first, 8, 0x8000) == [0] * 8


def test_late_timing_moves_contention_and_the_floating_bus():
    zx = blank("48k", late_timing=True)
    assert [execute(zx, "NOP", 0x4000, at) - 4 for at in (14335, 14336)] == [0, 6]
    zx.memory[0x4000] = 0x55
    assert [read_port(zx, 0xFF, at - 11) for at in (14338, 14339)] == [0xFF, 0x55]


@pytest.mark.parametrize(("model", "banks"), [("128k", [1, 3, 5, 7]), ("plus3", [4, 5, 6, 7])])
def test_contended_banks(model, banks):
    zx, contended = blank(model), []
    for bank in range(8):
        write_port(zx, 0x7FFD, bank)
        contended += [bank] * (execute(zx, "NOP", 0xC100, 14363) > 4)
    assert contended == banks


@pytest.mark.parametrize(
    ("port", "tstates"),
    [(0x80FF, 4), (0x80FE, 1 + 5 + 3), (0x40FE, 6 + 1 + 3), (0x40FF, 6 + 1 + 1 + 6 + 1 + 1)],
)
def test_io_contention(port, tstates):
    assert execute(blank("48k"), "IN A,(C)", at=14335 - 8, bc=port) == 8 + tstates
    assert execute(blank("plus3"), "IN A,(C)", at=14363 - 8, bc=port) == 12


@pytest.mark.parametrize(("port", "tstates"), [(0xF4, 17), (0xFE, 17), (0xFF, 17), (0xFC, 12)])
def test_a_timex_decodes_the_whole_low_byte(port, tstates):
    assert execute(blank("ts2068"), "IN A,(C)", at=9168 - 8, bc=port) == tstates


def test_internal_cycles_are_contended_by_the_refresh_address():
    assert execute(blank("48k"), "INC BC", at=14335 - 4, i=0x40) == 4 + 6 + 1 + 1
    assert execute(blank("plus3"), "INC BC", at=14363 - 4, i=0x40) == 6


def test_halt_is_contended_by_the_address_after_it():
    zx = blank("48k")
    for address, tstates in ((0x7FFE, 10), (0x7FFF, 4)):
        execute_halt(zx, address)
        zx.frame_tstates = 14335
        assert zx.step() == tstates


def execute_halt(zx, address):
    start(zx, "HALT", address)
    zx.step()


@pytest.mark.parametrize(("model", "first"), [("48k", 14338), ("128k", 14364)])
def test_floating_bus(model, first):
    zx = blank(model)
    zx.memory[0x4000:0x4003], zx.memory[0x5800:0x5802] = b"\1\2\3", b"\x41\x42"
    seen = [read_port(zx, 0xFF, first - 11 + n) for n in range(-1, 9)]
    assert seen == [0xFF, 1, 0x41, 2, 0x42, 0xFF, 0xFF, 0xFF, 0xFF, 3]


def test_an_amstrad_floats_on_some_ports_until_it_is_locked():
    zx = blank("plus2a")
    zx.memory[0x4000], zx.memory[0x6000] = 0x10, 0x20
    assert [read_port(zx, port, 14367 - 11) for port in (0x0FFD, 0x00FF)] == [0x11, 0xFF]
    execute(zx, "LD A,($6000)")
    assert read_port(zx, 0x0FFD, 100) == 0x21
    write_port(zx, 0x7FFD, 0x20)
    assert read_port(zx, 0x0FFD, 14367 - 11) == 0xFF


@pytest.mark.parametrize(
    ("model", "issue2", "readings"),
    [
        ("48k", False, [0xBF, 0xBF, 0xFF]),
        ("48k", True, [0xBF, 0xFF, 0xFF]),
        ("128k", False, [0xBF, 0xBF, 0xFF]),
        ("16k", True, [0xBF, 0xFF, 0xFF]),
        ("128k", True, [0xBF, 0xBF, 0xFF]),
        ("plus2", True, [0xBF, 0xBF, 0xFF]),
        ("plus3", False, [0xBF] * 3),
        ("tc2048", True, [0x5F] * 3),
        ("ts2068", False, [31] * 3),
    ],
)
def test_ear_with_no_signal(model, issue2, readings):
    zx, seen = blank(model, issue2=issue2), []
    for output in (0x00, 0x08, 0x10):
        write_port(zx, 0xFE, output)
        seen.append(read_port(zx, 0xFEFE))
    assert seen == readings


@pytest.mark.parametrize(
    ("instruction", "tstates", "late_board_takes_it"),  # as real machines did in Butler's tests
    [
        ("LD A,B", 4, True),
        ("BIT 5,D", 8, True),
        ("POP DE", 10, False),
        ("SET 2,(HL)", 15, False),
        ("RET NC", 5, False),
    ],
)
@pytest.mark.parametrize("late_timing", [False, True])
@pytest.mark.parametrize("overrun_tstates", [0, 1])
@pytest.mark.parametrize("stepping", [False, True])
def test_an_instruction_that_ends_as_int_begins(
    instruction, tstates, late_board_takes_it, late_timing, overrun_tstates, stepping
):
    zx = blank("48k", assemble("NOP | " * 0x38 + "HALT"), late_timing=late_timing)
    code = "LD BC,0 | " * 50 + instruction
    start(zx, code, hl=0x9000, sp=0xA000, f=1, im=1, iff1=1)
    zx.frame_tstates = 69888 + overrun_tstates - 500 - tstates
    if stepping:
        for _ in range(55):
            zx.step()
    else:
        zx.run(frames=2)
    return_address = zx.memory[zx.cpu.sp] | zx.memory[zx.cpu.sp + 1] << 8
    is_missed = late_timing and not overrun_tstates and not late_board_takes_it
    assert return_address == 0x8000 + len(assemble(code)) + is_missed


@pytest.mark.parametrize(("joystick", "held"), [("kempston", 0x18), ("cursor", 0)])
def test_the_tc2048s_kempston_port_is_built_in_and_decodes_a5_alone(joystick, held):
    zx = blank("tc2048", joystick=joystick)
    zx.joystick(1).set("up", "fire")
    assert [read_port(zx, port) for port in (0x1F, 0x5F, 0x9F, 0xDF, 0xDE)] == [held] * 5
    assert read_port(zx, 0x3F) == 0xFF
    assert read_port(blank("48k"), 0xDF, at=0) == 0xFF
