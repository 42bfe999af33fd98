"""Breakpoints, watchpoints and profiles keep banks apart. Times are from the Z80's manual."""

import pytest

import zxemu
from zxemu.core.probe.state import COUNTED_PAGES, WINDOW_BYTES
from zxemu.debug import Break
from zxemu.errors import UsageError
from zxemu.frontends.prompt import Prompt
from zxemu.machine.machine import board_of


@pytest.fixture
def zx():
    """INC A, RET in bank 4 and LD A,(HL), RET in bank 6. Neither is contended."""
    zx = zxemu.Machine("128k")
    zx.banks[4][:2], zx.banks[6][:2] = b"\x3c\xc9", b"\x7e\xc9"
    zx.cpu.iff1, zx.cpu.halted, zx.cpu.sp, zx.cpu.hl = False, False, 0x9000, 0xC000
    return zx


def enter(zx, bank):
    """Four steps that page a bank in and jump to C000."""
    zx.memory[0x8000:0x800A] = bytes.fromhex(f"01fd7f 3e1{bank} ed79 c300c0")
    zx.cpu.pc = 0x8000
    return zx.debug.step(4)


def visit(zx, bank):
    zx.memory[0x8000:0x800A] = bytes.fromhex(f"01fd7f 3e1{bank} ed79 cd00c0")
    zx.cpu.pc = 0x8000
    return zx.debug.step(6)


def test_a_breakpoint_or_hook_in_a_bank_is_met_only_there(zx):
    seen = []
    zx.hook(0xC001, lambda zx: seen.append(zx.paging.ram), bank=4)
    point = zx.debug.break_at(0xC000, bank=6)
    assert visit(zx, 4) is None
    stop = visit(zx, 6)
    assert (stop.bank, str(stop), point.hits) == (6, "Stopped at 6:$C000.", 1)
    zx.debug.step(2)
    assert seen == [4]


def test_a_plain_address_is_met_in_any_bank(zx):
    zx.debug.break_at(0xC000)
    assert [visit(zx, bank).bank for bank in (4, 6)] == [4, 6]


def test_a_bank_is_met_wherever_it_is_paged(zx):
    zx.debug.break_at(0xC003, bank=2)
    assert visit(zx, 4).address == 0x8003


def test_a_watchpoint_goes_by_the_paging_at_the_access(zx):
    enter(zx, 4)
    zx.banks[4][0], zx.cpu.bc, zx.cpu.pc = 0x16, 0x80FD, 0x8000
    zx.memory[0x8000:0x8002] = b"\xed\xa3"  # OUTI reads bank 4, and then pages in bank 6
    other = zx.debug.watch(0xC000, 2, on="read", bank=6)
    zx.debug.watch(0xC000, 2, on="read", bank=4)
    assert (zx.debug.step().bank, zx.paging.ram, other.hits) == (4, 6, 0)


def test_a_run_in_one_bank_neither_costs_nor_covers_another(zx):
    with zx.debug.profile():
        visit(zx, 6)
    with zx.debug.profile() as profile, zx.debug.profile(bank=6) as only:
        visit(zx, 4)
    assert profile.in_bank(4).addresses == {0xC000: (1, 4), 0xC001: (1, 10)}
    assert (set(profile.banks), only.addresses, only.tstates) == ({2, 4}, {}, 0)
    assert profile.missed(0xC000, 0xC002, bank=4) == profile.missed(0, 2, bank=4) == []
    assert [each.text for each in only.missed(0xC000, 0xC002)] == ["LD A,(HL)", "RET"]


def test_a_table_has_a_row_for_each_bank(zx):
    with zx.debug.profile() as profile:
        visit(zx, 4)
        visit(zx, 6)
    assert profile.addresses[0xC000] == (2, 11)
    rows = pytest.LineMatcher(profile.table().splitlines())
    rows.fnmatch_lines(["* 7 * 1  6:C000 *LD A,(HL)", "* 4 * 1  4:C000 *INC A"])


def test_an_instruction_that_pages_itself_out_is_charged_to_its_own_bank(zx):
    zx.banks[4][:2] = b"\xed\x79"
    enter(zx, 4)
    zx.cpu.a = 0x16
    with zx.debug.profile() as profile:
        zx.debug.step()
    assert (zx.paging.ram, list(profile.banks)) == (6, [4])


@pytest.mark.parametrize("model", ["16k", "48k", "128k", "zx81"])
def test_the_probe_has_windows_for_every_bank(model):
    board = board_of(zxemu.Machine(model))
    for bank in board.model.banks:
        page, offset = divmod(board.bank_locations(bank).start, WINDOW_BYTES)
        assert offset == 0
        assert page < COUNTED_PAGES


def test_a_missing_bank_or_a_range_past_its_end_is_refused(zx):
    with pytest.raises(UsageError, match="past the end"):
        zx.debug.watch(0xBFFF, 2, bank=2)
    debug = zxemu.Machine("48k").debug
    for method in debug.break_at, debug.watch, debug.disassemble:
        with pytest.raises(UsageError, match="0, 2, 5"):
            method(0xC000, bank=3)
    with pytest.raises(UsageError, match="0, 2, 5"):
        debug.profile(bank=3)


def test_the_prompt_takes_banks(zx, capsys):
    enter(zx, 4)
    prompt = Prompt(zx)
    for line in "poke 6:$C001 0", "mem 6:$C000 2", "dis 6:$C000 1", "b 6:$C000", "regs":
        prompt.onecmd(line)
    pytest.LineMatcher(capsys.readouterr().out.splitlines()).fnmatch_lines(
        ["C000  7E 00 *", "C000 *LD A,(HL)", "1: breakpoint at 6:$C000", "0000=ROM 1*C000=bank 4*"]
    )
    assert zx.memory[0xC001] == 0xC9


@pytest.mark.parametrize("ram_k", [32, 48])
def test_a_zx81_with_more_than_16k_has_one_long_bank(ram_k):
    zx = zxemu.Machine("zx81", rom=bytes(8192), ram=ram_k)
    zx.memory[0x5000:0x5003], zx.memory[0x9000:0x9002] = b"\x3a\x00\x90", b"\x77\x00"
    zx.cpu.pc = 0x5000  # LD A,(9000)
    zx.debug.watch(0x9000, on="read", bank=0)
    with pytest.raises(Break) as stop:
        zx.run(tstates=13)
    assert (stop.value.address, stop.value.value) == (0x9000, 0x77)
