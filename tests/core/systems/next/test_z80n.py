"""The Z80N's opcodes. Results and T-states are from its manual, and wait states from its VHDL."""

import pytest

from tests.assembling import start
from tests.blank import blank

TWO_BYTES = {"hl": 0x9000, "a": 1, "bc": 2}
# The bytes after ED, the registers before and those that change, T-states, and reads of memory.
OPCODES = [
    ("23", {"a": 0x3C}, {"a": 0xC3}, 8, 2),
    ("24", {"a": 0xC4}, {"a": 0x23}, 8, 2),
    ("27 0F", {"a": 0xF0, "f": 0x01}, {"f": 0x54}, 11, 3),
    ("27 81", {"a": 0xF0}, {"f": 0x90}, 11, 3),
    ("28", {"de": 0x8123, "bc": 0x2400}, {"de": 0x1230}, 8, 2),
    ("28", {"de": 0xFFFF, "bc": 0x1000}, {"de": 0}, 8, 2),
    ("29", {"de": 0x8123, "bc": 0x0400}, {"de": 0xF812}, 8, 2),
    ("29", {"de": 0x7123, "bc": 0x0400}, {"de": 0x0712}, 8, 2),
    ("2A", {"de": 0x8123, "bc": 0x0400}, {"de": 0x0812}, 8, 2),
    ("2B", {"de": 0x0123, "bc": 0x0400}, {"de": 0xF012}, 8, 2),
    ("2B", {"de": 0x0123, "bc": 0x1F00}, {"de": 0xFFFF}, 8, 2),
    ("2C", {"de": 0x8123, "bc": 0x1400}, {"de": 0x1238}, 8, 2),
    ("30", {"de": 0xFFFE, "f": 0xFF}, {"de": 0xFD02}, 8, 2),
    ("31", {"hl": 0xFFFF, "a": 0x81, "f": 0xFF}, {"hl": 0x0080, "f": 0xFE}, 8, 2),
    ("32", {"de": 0x10FF, "a": 0x81}, {"de": 0x1180}, 8, 2),
    ("33", {"bc": 0x10FF, "a": 0x81}, {"bc": 0x1180}, 8, 2),
    ("34 34 12", {"hl": 0xF000}, {"hl": 0x0234}, 16, 4),
    ("35 34 12", {"de": 0x1000}, {"de": 0x2234}, 16, 4),
    ("36 34 12", {"bc": 0x1000}, {"bc": 0x2234}, 16, 4),
    ("8A 12 34", {}, {"sp": 0xBEFE}, 23, 5),
    ("90", {"hl": 0x90FF, "bc": 0x243B}, {"hl": 0x9100}, 16, 3),
    ("91 7F 12", {}, {}, 20, 6),
    ("92 7F", {}, {}, 17, 5),
    ("93", {"hl": 0x4005}, {"hl": 0x4105}, 8, 2),
    ("93", {"hl": 0x4705}, {"hl": 0x4025}, 8, 2),
    ("93", {"hl": 0x47E5}, {"hl": 0x4805}, 8, 2),
    ("94", {"de": 0xBFFF}, {"hl": 0x57FF}, 8, 2),
    ("94", {"de": 0x4A11}, {"hl": 0x4A22}, 8, 2),
    ("95", {"de": 0x00FB}, {"a": 0x10}, 8, 2),
    ("98", {"bc": 0x243B}, {"pc": 0x8000 + (0x24 << 6)}, 13, 2),  # the port holds 24 after a reset
    ("A4", {"hl": 0x9000, "a": 1, "bc": 1}, {"hl": 0x9001, "de": 0xA001, "bc": 0}, 16, 3),
    ("A4", {"hl": 0x9000, "bc": 1}, {"hl": 0x9001, "de": 0xA001, "bc": 0}, 16, 4),
    ("AC", TWO_BYTES, {"hl": 0x8FFF, "de": 0xA001, "bc": 1, "f": 4}, 16, 3),
    ("A5", {"hl": 0x90FF, "f": 1}, {"hl": 0x9000, "de": 0xA100, "f": 0xA0}, 14, 3),
    ("A5", {"hl": 0x9000, "de": 0xFF00}, {"hl": 0x9001, "de": 0, "f": 0x51}, 14, 3),
    ("B4", TWO_BYTES, {"hl": 0x9001, "de": 0xA001, "bc": 1, "f": 4, "pc": 0x8000}, 21, 3),
    ("BC", TWO_BYTES, {"hl": 0x8FFF, "de": 0xA001, "bc": 1, "f": 4, "pc": 0x8000}, 21, 3),
    ("B7", TWO_BYTES, {"de": 0xA001, "bc": 1, "f": 4, "pc": 0x8000}, 21, 3),
    ("B7", {"hl": 0x9000, "a": 1, "bc": 1}, {"de": 0xA001, "bc": 0}, 16, 3),
    ("25", {}, {}, 8, 2),
]  # fmt: skip
USUAL = {"a": 0, "f": 0, "bc": 0, "de": 0xA000, "hl": 0, "ix": 0, "iy": 0, "sp": 0xBF00}


def ready(code, speed=0, **registers):
    zx = blank("next")
    zx.nextregs[7] = speed
    start(zx, "NOP", **USUAL | registers)
    zx.memory.write(0x8000, bytes.fromhex(f"ED {code}"))
    return zx


@pytest.mark.parametrize(("code", "before", "changed", "tstates", "reads"), OPCODES)
def test_an_opcodes_result_and_time(code, before, changed, tstates, reads):
    expected = USUAL | before | {"pc": 0x8001 + len(code.split())} | changed
    for speed, ticks in ((0, 8 * tstates), (3, tstates + reads)):
        zx = ready(code, speed, **before)
        zx.step()
        assert {name: getattr(zx.cpu, name) for name in expected} == expected
        assert zx.tstates == ticks


@pytest.mark.parametrize(
    ("code", "hl", "copied"),
    [
        ("B4", 0x9000, "0001EE030405"),
        ("BC", 0x9005, "050403EE0100"),
        ("B7", 0x9003, "06070001EE03"),
    ],
)
def test_a_copy_leaves_out_the_byte_in_a(code, hl, copied):
    zx = ready(code, hl=hl, de=0xA006, bc=6, a=2)
    zx.memory.write(0x9000, range(16))
    zx.memory.write(0xA006, b"\xee" * 7)
    zx.run_until(pc=0x8002)
    assert zx.memory.read(0xA006, 7) == bytes.fromhex(copied + "EE")


def test_what_is_written_to_the_stack_a_port_and_a_nextreg():
    zx = ready("8A 12 34  ED 92 14  ED 91 4A 56  ED 90  ED 78", a=9, hl=0x8003, bc=0x243B)
    zx.run_until(pc=0x800F)
    assert (zx.memory.word(0xBEFE), zx.nextregs[0x14], zx.nextregs[0x4A]) == (0x1234, 9, 0x56)
    assert zx.cpu.a == 0x34


def test_nextreg_leaves_the_selected_register_alone():
    zx = ready("91 7F 12  ED 78", bc=0x243B)
    zx.run_until(pc=0x8006)
    assert zx.cpu.a == 0x24
