"""The AY-3-8912 as the bus sees it: an address latch, 16 registers, and the pins of port A."""

from zxemu.core.build.jit import handler, inline
from zxemu.core.computer import Computer
from zxemu.core.records import Record
from zxemu.core.sound.generators import (
    MIXER,
    TICK_TSTATES,
    copy_generators,
    register,
    run_to_tick,
    set_register,
)
from zxemu.core.sound.log import log_sound, sound_log
from zxemu.core.sound.state import Generators
from zxemu.core.wiring import Phase, signal
from zxemu.core.z80.clock import now

_PORT_A = 14


class Ay(Record):
    address: int
    generators: Generators


@inline
def _is_selected(ay: Ay) -> bool:
    """The high four bits of an address are a chip select, which must be 0000."""
    return ay.address < 16


@inline
def _is_output(ay: Ay, port_register: int) -> bool:
    return register(ay.generators, MIXER) >> (port_register - 8) & 1 != 0


@handler
def latch_address(z: Computer, ay: Ay, port: int, value: int) -> int:
    ay.address = value
    return value


@handler
def write_register(z: Computer, ay: Ay, port: int, value: int) -> int:
    if _is_selected(ay):
        run_to_tick(ay.generators, now(z) // TICK_TSTATES)
        set_register(ay.generators, ay.address, value)
        log_sound(z.sound, z.t - z.frame_origin, ay.address, value)
        if ay.address == _PORT_A and _is_output(ay, _PORT_A):
            signal(z, Phase.PINS_WRITTEN.value, port, value)
    return value


@handler
def read_register(z: Computer, ay: Ay, port: int, value: int) -> int:
    if not _is_selected(ay):
        return value
    held = register(ay.generators, ay.address)
    if ay.address < _PORT_A:
        return held
    pins = signal(z, Phase.PINS_READ.value, port, 0xFF) if ay.address == _PORT_A else 0xFF
    return held & pins if _is_output(ay, ay.address) else pins


@handler
def start_frame(z: Computer, ay: Ay, port: int, value: int) -> int:
    run_to_tick(ay.generators, (z.epoch + z.frame_origin) // TICK_TSTATES)
    log = sound_log(z.sound, 0)
    log.has_ay = 1
    copy_generators(ay.generators, log.ay)
    return value
