"""Numbers and layouts are from DeZog's DeZogProtocol.md, and its memory models."""

import struct

import pytest

from tests.frontends.dzrp import client as dzrp


@pytest.mark.parametrize(
    ("model", "kind", "slots"),
    [
        ("16k", 1, [0, 1, 2]),
        ("48k", 2, [0, 1]),
        ("128k", 3, [8, 5, 2, 0]),
        ("plus3", 3, [8, 5, 2, 0]),
    ],
)
def test_a_machine_has_the_type_and_slots_that_dezog_expects(serve, model, kind, slots):
    client = serve(model).connect()
    assert client.greet().startswith(bytes([0, 2, 1, 0, kind]) + b"zxemu ")
    assert client.registers()["slots"] == slots


def test_registers_are_set_and_read_by_their_numbers(serve):
    served = serve()
    client, cpu = served.client(), served.zx.cpu
    pairs = ["pc", "sp", "af", "bc", "de", "hl", "ix", "iy", "af_", "bc_", "de_", "hl_"]
    for number, name in enumerate(pairs):
        client.ask(dzrp.SET_REGISTER, "BH", number, 0x1234 + number)
        assert getattr(cpu, name) == client.registers()[name] == 0x1234 + number
    for number in range(13, 36):
        client.ask(dzrp.SET_REGISTER, "BH", number, 0xEE00 + (2 if number == 13 else number))
    assert (cpu.f, cpu.a, cpu.c, cpu.b, cpu.ix, cpu.hl_) == (14, 15, 16, 17, 0x1716, 0x2120)
    assert [client.registers()[name] for name in ("im", "r", "i")] == [2, 34, 35]
    client.ask(dzrp.INTERRUPT_ON_OFF, "B", 1)
    assert (cpu.iff1, cpu.iff2) == (True, True)


def test_memory_wraps_round_and_rom_is_not_written(serve):
    client = serve().client()
    client.write(0xFFFE, b"abcd")
    assert client.read(0xFFFE, 4) == b"ab\0\0"
    assert client.read(1, 0xFFFF)[0x37:0x39] == b"\xfb\xc9"


@pytest.mark.parametrize("model", ["48k", "128k", "plus3"])
def test_a_snapshot_is_loaded_in_a_nexts_banks_as_dezog_does_it(serve, model):
    served = serve(model)
    client = served.client()
    client.ask(dzrp.WRITE_PORT, "HB", 0x7FFD, 0x2B)  # the last program locked the paging
    for bank in (10, 11, 4, 5, 0, 1):
        assert client.ask(dzrp.WRITE_BANK, "B", bank, tail=bytes([bank]) * 0x2000) == b"\0\0"
    for slot, bank in enumerate([254, 255, 10, 11, 4, 5, 0, 1]):
        assert client.ask(dzrp.SET_SLOT, "BB", slot, bank) == b"\0"
    assert served.zx.memory[0x4000::0x2000] == bytes([10, 11, 4, 5, 0, 1])
    if model != "48k":
        paging = served.zx.paging
        assert (paging.rom, paging.screen) == (3 if model == "plus3" else 1, 5)
        client.ask(dzrp.WRITE_PORT, "HB", 0x7FFD, 0x14)
        assert client.registers()["slots"] == [9, 5, 2, 4]


def test_a_128ks_own_banks_are_written_and_paged(serve):
    client = serve("128k").client()
    assert client.ask(dzrp.WRITE_BANK, "B", 6, tail=b"x" * 0x4000) == b"\0\0"
    assert client.ask(dzrp.SET_SLOT, "BB", 3, 6) == b"\0"
    assert client.read(0xBFFF, 2) == b"\0x"
    assert client.ask(dzrp.SET_SLOT, "BB", 1, 6) == b"\1"


def test_a_bank_that_is_not_there_is_explained(serve):
    answer = serve().client().ask(dzrp.WRITE_BANK, "B", 6, tail=bytes(0x2000))
    assert answer[0] == 1
    assert b"--model 128k" in answer


def test_ports_and_borrowed_code_leave_the_program_alone(serve):
    served = serve()
    client, zx = served.client(), served.zx
    client.start_at(0x8000, "18 fe")
    client.write(0x4000, bytes(range(256)) * 2)
    before = client.registers(), zx.memory[:]
    zx.key_down("A")
    assert client.ask(dzrp.READ_PORT, "H", 0xFDFE)[0] & 0x1F == 0x1E
    client.ask(dzrp.SET_BORDER, "B", 2)
    answer = client.ask(dzrp.EXEC_ASM, "x", tail=bytes.fromhex("210090 34 013412 c9"))
    assert struct.unpack("<B2xH2xH", answer) == (0, 0x1234, 0x9000)
    assert client.ask(dzrp.EXEC_ASM, "x", tail=b"\x18\xfe")[0] == 1
    assert (client.registers(), zx.memory[:]) == before
    assert list(zx.frames(2))[-1].image[0, 0] == 2


def test_a_breakpoint_stops_each_time_round_until_it_is_removed(serve):
    client = serve().client()
    client.start_at(0x8000, "0600 04 18fd")  # LD B,0; INC B; JR to the INC
    number = client.break_at(0x8002)
    for count in range(3):
        assert client.run() == (dzrp.BREAKPOINT, 0x8002, 1)
        assert client.registers()["bc"] >> 8 == count
    client.ask(dzrp.REMOVE_BREAKPOINT, tail=number)
    client.resume()
    client.ask(dzrp.PAUSE)
    assert client.stop()[0] == dzrp.PAUSED


def test_a_breakpoint_keeps_to_its_bank(serve):
    served = serve("128k")
    client = served.client()
    served.zx.banks[1][0] = served.zx.banks[3][0] = 0xC9
    client.start_at(0x8000, "01fd7f 3e01 ed79 cd00c0 3e03 ed79 cd00c0 18fe")
    client.break_at(0xC000, bank=3)
    assert client.run() == (dzrp.BREAKPOINT, 0xC000, 3)
    assert client.registers()["af"] >> 8 == 3


def test_a_step_ends_at_either_goal_and_forgets_them(serve):
    client = serve().client()
    client.start_at(0x8000, "0602 10fe 00 18fb")  # LD B,2; DJNZ to itself; NOP; JR to the DJNZ
    client.break_at(0x8005)
    assert client.run(0x8002) == (dzrp.STEP_ENDED, 0x8002, 1)
    assert client.run(0x8004, 0x8002) == (dzrp.STEP_ENDED, 0x8002, 1)
    assert client.registers()["bc"] >> 8 == 1
    assert client.run(0x8004, 0x8002) == (dzrp.STEP_ENDED, 0x8004, 1)
    assert client.run(0x8005)[0] == dzrp.STEP_ENDED
    assert client.run() == (dzrp.BREAKPOINT, 0x8005, 1)


def test_a_step_over_a_halt_waits_for_the_interrupt(serve):
    served = serve()
    client = served.client()
    served.zx.frame_tstates = 1000
    client.start_at(0x8000, "ed56 fb 76 00")
    assert client.run(0x8004)[:2] == (dzrp.STEP_ENDED, 0x8004)
    assert served.zx.frame_count == 1


def test_setting_pc_ends_a_halt(serve):
    served = serve()
    client = served.client()
    served.zx.cpu.halted = True
    client.start_at(0x8000, "00 00")
    assert client.run(0x8001)[1] == 0x8001


def test_watchpoints_tell_reads_from_writes(serve):
    client = serve().client()
    client.start_at(0x8000, "3a0190 320190 3a0000 18f5")
    for access, reason in ((2, dzrp.WATCHED_WRITE), (1, dzrp.WATCHED_READ)):
        assert client.ask(dzrp.ADD_WATCHPOINT, "HBHB", 0x9000, 2, 2, access) == b"\0"
        assert client.run() == (reason, 0x9001, 1)
        client.ask(dzrp.REMOVE_WATCHPOINT, "HBHB", 0x9000, 2, 2, access)
    client.ask(dzrp.ADD_WATCHPOINT, "HBHB", 0xFFFF, 0, 2, 3)
    assert client.run() == (dzrp.WATCHED_READ, 0, 0)
    assert client.ask(dzrp.ADD_WATCHPOINT, "HBHB", 0x9000, 0, 0, 1) == b"\1"


def test_a_watchpoint_of_zxemus_own_is_reported_in_words(serve):
    served = serve()
    served.zx.debug.watch(0x9000)
    client = served.client()
    client.start_at(0x8000, "3e07 320090")
    assert client.run()[0] == dzrp.OTHER
    assert "wrote $07 to $9000" in client.remark


def test_a_saved_state_comes_back_and_the_breakpoints_stay(serve):
    client = serve("128k").client()
    client.start_at(0x8000, "210090 34 18fd")
    client.break_at(0x8004)
    client.run()
    state, registers = client.ask(dzrp.READ_STATE), client.registers()
    client.run()
    client.ask(dzrp.SET_SLOT, "BB", 3, 4)
    client.ask(dzrp.WRITE_STATE, tail=state)
    assert (client.registers(), client.read(0x9000)) == (registers, b"\1")
    assert client.run()[:2] == (dzrp.BREAKPOINT, 0x8004)
    assert client.read(0x9000) == b"\2"
