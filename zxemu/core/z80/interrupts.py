"""What happens between instructions: INT, NMI and the halted state."""

from zxemu.core.build.jit import compiled, inline
from zxemu.core.z80.alu import PARITY
from zxemu.core.z80.bus import acknowledge, fetch
from zxemu.core.z80.clock import now
from zxemu.core.z80.operands import call, idle_after_fetch, jump, push, read_word
from zxemu.core.z80.state import Cpu
from zxemu.core.z80.variant import save_nmi_return


@inline
def accepts_int(z: Cpu) -> bool:
    return z.iff1 != 0 and now(z) != z.int_refused_at


@inline
def accepts_nmi(z: Cpu) -> bool:
    return z.nmi_pending != 0 and now(z) != z.nmi_refused_at


@compiled
def respond_to_int(z: Cpu) -> None:
    if now(z) == z.iff2_copied_at:  # LD A,I and LD A,R copy IFF2 after it is reset
        z.f &= ~PARITY
    z.iff1 = z.iff2 = z.halted = z.q = 0
    byte = acknowledge(z)
    if z.im == 2:
        push(z, z.pc)
        jump(z, read_word(z, z.i << 8 | byte))
    elif z.im == 1:
        call(z, 0x38)
    else:  # mode 0 executes the byte, which is taken to be an RST
        call(z, byte & 0x38)


@compiled
def respond_to_nmi(z: Cpu) -> None:
    z.nmi_pending = z.iff1 = z.halted = z.q = 0
    fetch(z, z.pc)
    idle_after_fetch(z, 1)
    save_nmi_return(z)
    jump(z, 0x66)
    z.nmi_refused_at = now(z)


@inline
def stay_halted(z: Cpu) -> None:
    """Until `z.limit`, fetch and discard the byte after the HALT."""
    while z.t < z.limit:
        fetch(z, z.pc)


@inline
def skip_halted_time(z: Cpu) -> None:
    """The same in one step, for when the bus neither delays nor notices those fetches."""
    fetches = (z.limit - z.t + 3) >> 2
    z.t += 4 * fetches
    z.refresh += fetches
