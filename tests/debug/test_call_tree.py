"""A profile's stacks. The T-states expected are those of Zilog's manual."""

import pytest

import zxemu

CALL, RET, NOP, JP, POP, PUSH = 17, 10, 4, 10, 10, 11


def stacks(zx, code, routines, **registers):
    """Each routine has a page from 8000, and the first is called."""
    for page, (name, text) in enumerate(routines.items(), 0x80):
        code(text, page << 8)
        zx.symbols[name] = page << 8
    zx.cpu.pc = 0x7000
    with zx.debug.profile() as profile:
        tstates = zx.call(0x8000, **{"iff1": 0, "sp": 0xA000} | registers)
    assert sum(profile.stacks.values()) == tstates
    return {" ".join(stack): cost for stack, cost in profile.stacks.items()}


def test_a_routine_is_counted_under_each_of_its_callers(zx, code):
    routines = {"main": "cd0081 cd0082 cd0082 c9", "draw": "cd0082 c9", "plot": "00 c9"}
    assert stacks(zx, code, routines) == {
        "main": 3 * CALL + RET,
        "main draw": CALL + RET,
        "main draw plot": NOP + RET,
        "main plot": 2 * (NOP + RET),
    }


def test_conditions_and_recursion(zx, code):
    routines = {"main": "cd0081 c9", "down": "3d c40081 c0 c9"}  # DEC A, CALL NZ, RET NZ, RET
    assert stacks(zx, code, routines, a=2) == {
        "main": CALL + RET,
        "main down": 4 + CALL + 5 + RET,
        "main down down": 4 + 10 + 5 + RET,
    }


def test_a_routine_that_is_jumped_to_is_under_the_one_that_was_called(zx, code):
    assert stacks(zx, code, {"main": "cd0081 c9", "first": "c30082", "last": "00 c9"}) == {
        "main": CALL + RET,
        "main first": JP,
        "main first last": NOP + RET,
    }


@pytest.mark.parametrize(
    ("callee", "tstates"),
    [
        ("e1 d1 e9", 2 * POP + 4),  # SDCC's way to drop an argument
        ("e1 d1 e5 00 c9", 2 * POP + PUSH + NOP + RET),  # z88dk's
        ("e1 d1 e5 ed730090 3100b0 d1 ed7b0090 c9", 3 * POP + PUSH + 50 + RET),  # SP as a pointer
    ],
)
def test_games_with_the_stack(zx, code, callee, tstates):
    assert stacks(zx, code, {"main": "d5 cd0081 00 c9", "callee": callee}) == {
        "main": PUSH + CALL + NOP + RET,
        "main callee": tstates,
    }


def test_a_dropped_return_address_does_not_deepen_the_stack(zx, code):
    routines = {"main": "cd0081 10fb c9", "escape": "e1 c30380"}
    found = stacks(zx, code, routines, b=200)
    assert found["main escape"] == 200 * (POP + JP)
    assert max(len(stack.split()) for stack in found) <= 3


def test_recursion_beyond_the_shadow_stack_loses_no_time(zx, code):
    found = stacks(zx, code, {"main": "cd0081 00 c9", "down": "3d c40081 c9"}, a=0)
    assert found["main"] == CALL + NOP + RET


def test_an_interrupt_is_under_what_it_broke_into(zx, code):
    code("fb c9", 0x9191)
    zx.memory[0x9000:0x9101] = b"\x91" * 257
    zx.cpu.i, zx.cpu.im, zx.frame_tstates = 0x90, 2, 1000
    zx.symbols["handler"] = 0x9191
    found = stacks(zx, code, {"main": "cd0081 c9", "wait": "fb 76 c9"})
    assert found["main wait (interrupt) handler"] == 19 + 4 + RET
    assert found["main"] == CALL + RET


def test_folded_stacks_with_no_symbols_and_profiles_that_overlap(zx, code):
    code("cd0680 00 18fa 00 c9", 0x8000)
    zx.cpu.iff1 = False
    with zx.debug.profile() as whole:
        zx.debug.step(2)
        with zx.debug.profile() as part:
            zx.debug.step(2)
    with zx.debug.profile() as later:
        zx.debug.step()
    assert whole.folded() == "(no label) 21\n(no label);$8006 14\n"
    assert part.folded() == "(no label) 4\n(no label);$8006 10\n"
    assert later.folded() == "(no label) 12\n"


def test_a_full_tree_says_so_and_loses_no_time(zx, code):
    zx.symbols.update(main=0x8000, slide=0x9000)
    zx.memory[0x9000:0xF001] = bytes(0x6000) + b"\xc9"
    code("cd0090" * 12 + "c9", 0x8000)
    zx.cpu.pc = 0x7000
    with zx.debug.profile() as profile:
        tstates = zx.call("main", iff1=0)
    with pytest.warns(zxemu.ZxWarning, match="call tree is full"):
        assert sum(profile.stacks.values()) == tstates


@pytest.mark.zx_models("48k", "zx81")
def test_the_roms_stacks_stay_shallow_and_hold_all_the_time(zx):
    zx.basic.enter("10 PRINT SIN 1\n20 PRINT 2")
    with zx.debug.profile() as profile:
        zx.basic.execute("RUN")
        zx.run(frames=20)
    found = profile.stacks
    assert sum(found.values()) == profile.tstates
    assert 5 < max(map(len, found)) < 30
