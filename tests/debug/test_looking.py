"""Conditions as text, the backtrace and the memory search. None of them needs source."""

import pytest

import zxemu


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("a == 1 and b == 2", True),
        ("a == 1 AND b == 3", False),
        ("a == 9 or b == 2", True),
        ("a == 1 or a == 9 and b == 9", True),
        ("(a == 1 or a == 9) and b == 9", False),
        ("not a == 9 and b == 9", False),
        ("not(a == 9 and b == 9)", True),
        ("(hl) == 7 and ((hl)+1 == 8)", True),
        ("(hl) == (hl+1)", False),
        ("carry and not zero and sign == 1", True),
        ("c and nz and m and po and c == 0", True),
        ("nc or z or p or pe or overflow or half_carry or subtract", False),
        ("parity == 55", True),  # the symbol
    ],
)
def test_a_condition(zx, code, text, holds):
    code("00 00 00")
    zx.cpu.af, zx.cpu.bc, zx.cpu.hl, zx.memory[0x7000] = 0x0181, 0x0200, 0x7000, 7
    zx.symbols["parity"] = 55
    zx.debug.break_at(0x6001, when=text)
    assert (zx.debug.step(3) is not None) == holds


@pytest.mark.parametrize(
    "text", ["", "a", "z and", "or z", "z or b == bad", "(z or c", "()", "not " * 2000 + "z"]
)
def test_a_bad_condition_is_refused_at_once(zx, text):
    with pytest.raises(zxemu.UsageError):
        zx.debug.break_at(0, when=text)
    assert not zx.debug.breakpoints


def test_a_condition_on_variables(tmp_path):
    (tmp_path / "a.bas").write_text('10 LET a$="x or y"\n20 FOR i=1 TO 9\n30 NEXT i\n')
    zx = zxemu.open(tmp_path / "a.bas")
    zx.debug.break_at_line(30, when='n = 1 or a$ = "x or y" and i > 0')
    assert zx.debug.resume(1).address == 30


def calls(zx):
    return [(frame.address, frame.is_guess) for frame in zx.debug.backtrace()]


def test_a_backtrace_passes_over_what_only_looks_like_a_return_address(zx, code):
    code("cd2060 c9", 0x6010)
    code("210360 e5 f5 33 cd3060 c9", 0x6020)  # pushes a finished call's address, and one byte
    code("1800 00 c9", 0x6030)
    code("c9", 0x6040)
    code("cd4060 cd1060")
    zx.cpu.sp = 0x7000
    zx.run_until(pc=0x6032)
    assert calls(zx) == [(0x6032, False), (0x6026, False), (0x6010, False), (0x6003, False)]


def test_a_call_through_a_pointer_is_a_guess(zx, code):
    code("212060 cd1060 c9")
    zx.memory[0x6010], zx.memory[0x6020], zx.cpu.sp = 0xE9, 0xC9, 0x7000
    zx.debug.step(3)
    assert calls(zx) == [(0x6020, False), (0x6003, True)]


def test_stepping_over_a_call_that_leaves_a_frame_on_the_stack(zx, code):
    code("e1 dde5 e9", 0x6010)
    code("cd1060 00 18fe")
    assert zx.debug.step_over(0.1) is None
    assert zx.cpu.pc == 0x6003


def test_find():
    zx = zxemu.Machine("128k")
    zx.memory[0x8000:0x8005] = b"q\nq\nq"
    zx.banks[4][9:13] = b"Zq.["
    assert zx.debug.find(b"q\nq") == [0x8000, 0x8002]
    assert zx.debug.find([0x71, None, 0x71, 10]) == [0x8000]
    assert (zx.debug.find("Zq.["), zx.debug.find("Zq.[", bank=4)) == ([], [9])


def test_text_is_found_in_the_machines_own_characters():
    zx = zxemu.Machine("zx81")
    zx.memory[0x6000:0x6004] = bytes([0x3F, 0x3D, 0x24, 0x1D])
    assert 0x6000 in zx.debug.find("ZX81")


@pytest.mark.parametrize("pattern", ["", [], 5, [256], ["a"], "\N{SNOWMAN}"])
def test_a_bad_pattern(zx, pattern):
    with pytest.raises(zxemu.UsageError):
        zx.debug.find(pattern)
