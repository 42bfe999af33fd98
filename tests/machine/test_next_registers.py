import pytest

import zxemu
from tests.assembling import start
from tests.blank import blank


def test_a_write_has_its_effect():
    zx = blank("next")
    zx.banks[20][0x2000] = 77
    zx.nextregs[0x54] = 41
    assert (zx.memory[0x8000], zx.nextregs[0x54], zx.nextregs[0]) == (77, 41, 10)


def test_a_write_can_reset_the_machine():
    zx = blank("next")
    zx.cpu.pc, zx.nextregs[0x54] = 0x9000, 41
    zx.nextregs[2] = 1
    assert (zx.cpu.pc, zx.nextregs[0x54], zx.tstates) == (0, 4, 0)


def test_bad_arguments_are_refused():
    zx = blank("next")
    with pytest.raises(zxemu.UsageError, match="number"):
        zx.nextregs[256]
    with pytest.raises(zxemu.UsageError, match="value"):
        zx.nextregs[0x7F] = -1
    with pytest.raises(zxemu.UsageError, match="no NextRegs"):
        blank("48k").nextregs[0]


@pytest.mark.parametrize(("speed", "tstates"), [(0, 4), (2, 4), (3, 5)])  # 28 MHz has a wait state
def test_a_step_counts_the_cpus_own_tstates(speed, tstates):
    zx = blank("next")
    zx.nextregs[7] = speed
    start(zx, "nop")
    assert zx.step() == tstates


def test_nmi_presses_the_multifaces_button():
    zx = blank("next")
    start(zx, "loop: jr {loop}", sp=0xC000)
    zx.nmi()
    zx.run_until(pc=0x66, timeout=0.1)
    zx.step()
    assert zx.memory[0] == 9  # the last 8K of the stand-in ROM
    assert not zx.nextregs[2] & 8  # which would say that a program had asked for it
