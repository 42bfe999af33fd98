"""The tools on a Next, where a bank is an 8K page and costs are the CPU's own T-states."""

from pathlib import Path

import pytest

import zxemu
from tests.assembling import assemble, start
from tests.blank import blank
from zxemu.debug import disassemble
from zxemu.frontends.prompt import Prompt

# By sjasmplus 1.23.1 --zxnext, with `--sld=game.sld game.asm` and `--raw=z80n.bin z80n.asm`.
BUILT = Path(__file__).parent / "next_built"
PAGES = (4, 5, 30, 40, 41, 50, 51)


@pytest.fixture
def game():
    zx = blank("next")
    for page in PAGES:
        zx.pages[page][:] = (BUILT / f"page{page}.bin").read_bytes()
    zx.symbols.load(BUILT / "game.sld")
    zx.cpu.pc, zx.cpu.sp = 0x8000, 0xBF00
    return zx


@pytest.fixture
def zx():
    """It calls C000 in pages 200 and 201, at 14 MHz."""
    zx = blank("next")
    zx.nextregs[7] = 2
    zx.pages[200].write(0, assemble("LD A,1 | RET"))
    zx.pages[201].write(0, assemble("NOP | LD ($DFFF),HL | RET"))
    calls = "DEFB $ED,$91,$56,200 | CALL $C000 | DEFB $ED,$91,$56,201 | CALL $C000"
    start(zx, calls + "| JR $800E", sp=0xBF00, hl=0x1234)
    return zx


def test_sjasmplus_assembles_each_z80n_instruction_back_to_its_bytes():
    every = [disassemble(bytes([0xED, n, 0x12, 0x34]), z80n=True)[0] for n in range(256)]
    own = [each for each in every if disassemble(each.code)[0].text != each.text]
    assert len(own) == 29
    assert [f" {each.text}" for each in own] == (BUILT / "z80n.asm").read_text().splitlines()
    assert (BUILT / "z80n.bin").read_bytes() == b"".join(each.code for each in own)


def test_a_next_shows_its_own_instructions_and_steps_over_their_repeats():
    zx = blank("next")
    start(zx, "DEFB $ED,$8A,$12,$34, $ED,$B4", bc=9, sp=0xBF00)
    assert [each.text for each in zx.debug.disassemble(count=2)] == ["PUSH $1234", "LDIRX"]
    assert disassemble(zx.memory.read(0x8000, 4))[0].text == "DEFB $ED,$8A"
    zx.debug.step_over()
    zx.debug.step_over()
    assert (zx.cpu.pc, zx.cpu.bc) == (0x8006, 0)


def test_a_breakpoint_and_a_hook_wait_for_their_page(zx):
    seen = []
    zx.hook(0xC000, lambda zx: seen.append(zx.paging.mmu[6]), bank=200)
    zx.debug.break_at(0xC000, bank=201)
    assert (zx.debug.resume().bank, seen) == (201, [200])
    zx.debug.step_back(3)
    assert zx.paging.mmu[6] == 200


def test_a_watchpoint_runs_on_into_the_next_page(zx):
    zx.nextregs[0x57] = 203
    zx.debug.watch(0xDFFF, 2, bank=202)
    stop = zx.debug.resume()
    assert (stop.address, stop.bank, stop.value) == (0xE000, 203, 0x12)


def test_a_profile_and_a_trace_know_pages_and_the_cpus_tstates(zx):
    with zx.debug.profile() as profile, zx.debug.trace() as trace:
        zx.run_until(pc=0x800E)
    assert profile.banks == {4: (4, 74), 200: (2, 17), 201: (3, 30)}
    assert sum(profile.stacks.values()) == profile.tstates == zx.tstates // 2
    assert [(step.text, step.bank, step.tstates, step.contention) for step in trace[:3]] == [
        ("NEXTREG $56,$C8", 4, 20, 0),
        ("CALL $C000", 4, 17, 0),
        ("LD A,$01", 200, 7, 0),
    ]


def test_a_profile_has_room_for_every_page():
    zx = blank("next")
    with zx.debug.profile() as profile:
        for page in zx.pages:
            zx.nextregs[0x57], zx.cpu.pc = page, 0xE000
            zx.step()
    assert list(profile.banks) == list(range(224))


def test_a_listing_crosses_from_one_page_to_another():
    zx = blank("next")
    start(zx, "LD HL,1 | LD A,2 | DEFB $ED,$91,1,2", 0x7FFE)
    with zx.debug.profile() as profile:
        zx.debug.step(2)
    assert [each.text for each in profile.missed(0x7FFE, 0x8007, bank=11)] == ["NEXTREG $01,$02"]


@pytest.mark.parametrize(("speed", "tstates"), [(0, 17), (1, 17), (2, 17), (3, 17 + 5)])
def test_a_call_gives_the_cpus_tstates_and_leaves_out_an_interrupt_that_was_due(speed, tstates):
    zx = blank("next")
    zx.nextregs[7] = speed
    start(zx, "HALT | LD E,42 | RET", sp=0xBF00)
    zx.run(frames=1)
    zx.cpu.iff1 = zx.cpu.iff2 = True
    assert zx.call(0x8001) == tstates
    assert zx.call_c(0x8001) == 42


def test_an_sld_file_gives_each_symbol_its_page(game):
    banks = {name: game.symbols.banked(name).bank for name in ("main", "one", "two", "low", "far")}
    assert banks == {"main": 4, "one": 40, "two": 41, "low": 30, "far": 5}
    assert game.memory.read("table", 4) == b"\1\2\3\4"
    assert game.fork().symbols.place(0xE001, 51) == "table+3"


def test_a_symbols_page_is_mapped_for_a_call(game):
    before = game.paging.mmu
    for name, result in (("two", 2), ("low", 3)):
        game.call(name)
        assert (game.cpu.a, game.paging.mmu) == (result, before)


def test_source_lines_backtraces_and_coverage_follow_the_pages(game):
    with game.debug.profile() as profile:
        game.run_until(pc="two")
    missed = [line.number for line, runs in profile.source_lines.items() if not runs]
    assert missed == [7, 13, 14, 15, 17, 18, 20]
    game.run_until(pc="far")
    game.nextregs[0x56] = 0
    frames = [(frame.label, frame.bank) for frame in game.debug.backtrace()]
    assert frames == [("far", 5), ("two+2", 41), ("main+11", 4)]


def test_a_16k_bank_in_a_symbol_file_is_two_pages(tmp_path):
    (tmp_path / "game.noi").write_text("DEF _low 0x3C000\nDEF _high 0x3E000\n")
    zx = blank("next")
    zx.symbols.load(tmp_path / "game.noi")
    assert [zx.symbols.banked(name).bank for name in ("_low", "_high")] == [6, 7]


def test_a_page_that_is_not_there_is_refused(zx):
    with pytest.raises(zxemu.UsageError, match=r"no RAM page 224. It has: 0 to 223"):
        zx.pages[224]
    with pytest.raises(zxemu.UsageError, match="RAM page"):
        zx.debug.break_at(0xC000, bank=224)


def test_the_prompt_shows_and_changes_nextregs_and_pages(zx, capsys):
    prompt = Prompt(zx)
    lines = ["nextreg $57 99", "poke 98:$E001 $AB $CD $EF", "find $AB $CD $EF", "regs", "nextreg"]
    for line in lines:
        prompt.onecmd(line)
    output = capsys.readouterr().out
    assert (prompt.exit_code, zx.pages[98][1]) == (0, 0xAB)
    for text in ("$57 = $63", "98:$C001", "14 MHz", "2000=ROM 0", "E000=page 99", "50  FF FF 0A"):
        assert text in output


def test_the_dma_is_no_instruction_and_does_not_repeat_a_breakpoint():
    zx = blank("next")
    zx.nextregs[0x82] = 0xFF
    zx.memory.write(0x9000, range(1, 101))
    # Copy 100 bytes from 9000 to A000, all at once.
    orders = bytes.fromhex("83 7D 0090 6400 14 10 AD 00A0 82 CF 87")
    zx.memory.write(0x8100, orders)
    start(zx, "OTIR | NOP | NOP", hl=0x8100, bc=len(orders) << 8 | 0x6B)
    point = zx.debug.break_at(0x8002)
    with zx.debug.profile() as profile, zx.debug.trace() as trace:
        zx.debug.resume()
        assert zx.debug.step() is None
    assert zx.memory.read(0xA000, 100) == bytes(range(1, 101))
    assert [step.text for step in trace[-3:]] == ["OTIR", "(DMA)", "NOP"]
    assert (point.hits, profile.addresses[0x8002], profile.addresses[0x8000].runs) == (
        1,
        (1, 4),
        14,
    )
    assert profile.tstates == zx.tstates // 8
