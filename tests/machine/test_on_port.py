"""The user's own devices."""

import pickle

import pytest

import zxemu
from tests.assembling import code_address, execute, read_port, start, write_port
from tests.blank import blank
from zxemu.models import MODELS


@pytest.fixture(params=[*MODELS, "bare"])
def target(request):
    return zxemu.Z80() if request.param == "bare" else blank(request.param)


def cpu_of(target):
    return getattr(target, "cpu", target)


def steps(target, source, count, **registers):
    start(target, source, 0x7E00, **registers)
    for _ in range(count):
        target.step()


def test_it_answers_and_hears_inside_block_instructions(target):
    heard, answers = [], iter([7, 8, 9])
    handle = target.on_port(0xE7, read=lambda port: next(answers), write=lambda *a: heard.append(a))
    start(target, "INIR | LD HL,32000 | LD B,3 | OTIR | HALT", 0x7E00, hl=32000, bc=0x03E7)
    for _ in range(9):
        target.step()
    assert target.memory[32000:32003] == bytes([7, 8, 9])
    assert heard == [(0x02E7, 7), (0x01E7, 8), (0x00E7, 9)]
    assert handle.hits == 6


def test_none_leaves_the_bus_alone_and_removing_ends_it(target):
    with target.on_port(0xE7, read=lambda port: 5 if port >> 8 else None):
        steps(target, "IN D,(C) | INC B | IN E,(C)", 3, bc=0xE7)
    assert cpu_of(target).de == 0xFF05
    steps(target, "IN E,(C)", 1)
    assert cpu_of(target).e == 0xFF


def test_an_exception_comes_out_after_its_instruction_and_the_machine_goes_on(target):
    target.on_port(0xE7, read=lambda port: 1 // 0)
    start(target, "IN A,(231) | LD B,7 | HALT", 0x7E00, b=0)
    with pytest.raises(ZeroDivisionError):
        target.run(tstates=100_000)
    assert (cpu_of(target).pc, cpu_of(target).a, cpu_of(target).b) == (0x7E02, 0xFF, 0)
    target.run(tstates=100)
    assert cpu_of(target).b == 7


def test_a_callback_cannot_run_the_machine_or_give_what_is_no_byte(target):
    for read in (lambda port: target.step(), lambda port: 256, lambda port: "x"):
        with target.on_port(0xE7, read=read), pytest.raises(zxemu.UsageError):
            steps(target, "IN A,(231)", 1)
    with pytest.raises(zxemu.UsageError):
        target.on_port(0xE7)


def test_it_is_called_at_its_bus_cycle():
    zx, times = blank("48k"), []
    zx.on_port(
        0xE7, read=lambda _: times.append(zx.tstates), write=lambda *_: times.append(zx.tstates)
    )
    execute(zx, "OUT (231),A | IN A,(231)", a=0)
    assert times == [
        7 + 1,
        11 + 7 + 3,
    ]  # IORQ falls in the cycle's second T; data is read in its last


def test_masks_and_several_devices():
    zx, heard = blank("48k"), []
    for name, port, mask in (("whole", 0x12E7, None), ("low", 0xE7, None), ("A4", 0, 0x10)):
        zx.on_port(port, mask, write=lambda *_, name=name: heard.append(name))
    for port in (0x12E7, 0x13E7, 0x12EF, 0x12F7):
        write_port(zx, port, 0)
    assert heard == ["whole", "low", "A4", "low", "A4", "A4"]


def test_it_outranks_the_machines_own_ports_which_still_take_writes():
    zx = blank("128k")
    zx.on_port(0xFE, read=lambda port: 0x42, write=lambda *_: None)
    zx.on_port(0x7FFD, write=lambda *_: None)
    write_port(zx, 0x7FFD, 3)
    assert (read_port(zx, 0xFEFE), zx.paging.ram) == (0x42, 3)


def test_a_callback_may_remove_itself():
    zx = blank("128k")
    handle = zx.on_port(0xE7, read=lambda port: handle.remove() or 1)
    execute(zx, "IN D,(C) | IN E,(C)", bc=0xE7)
    assert zx.cpu.de == 0x01FF


def test_it_stays_through_a_load_and_does_not_pass_to_copies(tmp_path):
    zx = blank("48k")
    zx.save(tmp_path / "a.szx")
    zx.on_port(0xE7, read=lambda port: 1)
    zx.load(tmp_path / "a.szx")
    copies = zx, zx.fork(), pickle.loads(pickle.dumps(zx))
    assert [read_port(each, 0xE7, at=0) for each in copies] == [1, 0xFF, 0xFF]


def test_stepping_back_keeps_what_it_answered():
    zx, answers = blank("48k"), iter(range(1, 9))
    zx.on_port(0xE7, read=lambda port: next(answers))
    start(zx, "IN D,(C) | NOP | IN E,(C) | NOP | NOP", code_address(zx), bc=0xE7, de=0)
    zx.debug.step(5)
    for count, de in ((1, 0x0102), (1, 0x0102), (1, 0x0100), (2, 0)):
        zx.debug.step_back(count)
        assert zx.cpu.de == de
