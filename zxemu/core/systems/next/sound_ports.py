"""The ports and NextRegs of the AYs, the DACs and the beeper."""

import numpy as np

from zxemu.core.build.jit import compiled, handler, inline, widen
from zxemu.core.chips.deck import tape_level
from zxemu.core.sound import generators
from zxemu.core.sound.generators import MIXER, SHAPE, run_to_tick, set_register
from zxemu.core.systems.next.registers import (
    FIRST_PORT_ENABLES,
    PERIPHERALS_2,
    PERIPHERALS_3,
    is_port_enabled,
    register,
)
from zxemu.core.systems.next.sound_log import (
    AY_MODE,
    TURBOSOUND,
    heard_at,
    log_event,
    log_levels,
    log_routing,
)
from zxemu.core.systems.next.sound_state import AY_TICK_TICKS, CHIPS, DAC_AT_REST, DACS, Audio
from zxemu.core.systems.next.state import AS_PLUS_3, Next

LEFT_DAC, MONO_DACS, RIGHT_DAC = 0x2C, 0x2D, 0x2E  # NextRegs
_HELD_IN_RESET = 0x03  # in NextReg 06
_DACS_ARE_ON = 0x08  # in NextReg 08
_ENABLE_DFFD, _ENABLE_AY = 2, 16
_SELECTS_CHIP = 0x9C
_PORT_A = 14

_A, _B, _C, _D = 1, 2, 4, 8
# The interfaces that the DACs stand in for, by their bits in NextReg 84.
_INTERFACES = {
    1: {0x1F: _A, 0x0F: _B, 0x4F: _C, 0x5F: _D},  # Soundrive, mode 1
    2: {0xF1: _A, 0xF3: _B, 0xF9: _C, 0xFB: _D},  # mode 2
    3: {0x3F: _A, 0x5F: _D},  # Profi Covox
    4: {0x0F: _B, 0x4F: _C},  # Covox
    5: {0xFB: _A | _D},  # Pentagon
    6: {0xB3: _B | _C},  # General Sound
    7: {0xDF: _A | _D},  # SpecDrum
}
_SOUNDRIVE_2, _PENTAGON = 1 << 2, 1 << 5
DAC_PORTS = sorted({port for ports in _INTERFACES.values() for port in ports})
_DACS_BY_PORT = np.array(
    [[_INTERFACES.get(bit, {}).get(port, 0) for bit in range(8)] for port in range(256)], np.uint8
)


@inline
def _takes_ay_writes(z: Next) -> bool:
    is_held = register(z, PERIPHERALS_2) & _HELD_IN_RESET == _HELD_IN_RESET
    return is_port_enabled(z, _ENABLE_AY) and not is_held


@compiled
def _set_ay_register(z: Next, audio: Audio, chip: int, number: int, value: int) -> None:
    if value != audio.written[16 * chip + number] or number == SHAPE:
        audio.written[16 * chip + number] = value
        run_to_tick(audio.chips[chip], heard_at(z) // AY_TICK_TICKS)
        set_register(audio.chips[chip], number, value)
        log_event(z, audio, 16 * chip + number, value)


@compiled
def _reset_chips(z: Next, audio: Audio) -> None:
    audio.selected_chip = 0
    for chip in range(CHIPS):
        audio.addresses[chip], audio.sides[chip] = 0, 3
        for number in range(16):
            value = 0xFF if number == MIXER else 0
            if value != audio.written[16 * chip + number]:
                _set_ay_register(z, audio, chip, number, value)


@compiled
def _set_dacs(z: Next, audio: Audio, chosen: int, value: int) -> None:
    """While they are switched off, they are held at rest."""
    for dac in range(DACS):
        if not register(z, PERIPHERALS_3) & _DACS_ARE_ON:
            audio.dacs[dac] = DAC_AT_REST
        elif chosen >> dac & 1:
            audio.dacs[dac] = value
    log_levels(z, audio)


def reset_sound(z: Next, audio: Audio) -> None:
    audio.speaker = 0
    _reset_chips(z, audio)
    _set_dacs(z, audio, _A | _B | _C | _D, DAC_AT_REST)
    log_routing(z, audio)


@handler
def obey_settings(z: Next, audio: Audio, number: int, value: int) -> int:
    if register(z, PERIPHERALS_2) & _HELD_IN_RESET == _HELD_IN_RESET:
        _reset_chips(z, audio)
    _set_dacs(z, audio, 0, 0)
    log_routing(z, audio)
    return value


@handler
def select_chip_or_register(z: Next, audio: Audio, port: int, value: int) -> int:
    """1LR111cc chooses a chip, counting down from 11, and its sides. 000rrrrr is a register."""
    is_for_paging = port & 0xF000 == 0xD000 and is_port_enabled(z, _ENABLE_DFFD)
    if is_for_paging or not _takes_ay_writes(z):
        return value
    if value < 32:
        audio.addresses[audio.selected_chip] = value
    elif value & _SELECTS_CHIP == _SELECTS_CHIP and register(z, PERIPHERALS_3) & TURBOSOUND:
        audio.selected_chip = (3 - (value & 3)) % CHIPS
        audio.sides[audio.selected_chip] = value >> 5 & 3
        log_routing(z, audio)
    return value


@handler
def write_ay(z: Next, audio: Audio, port: int, value: int) -> int:
    address = widen(audio.addresses[audio.selected_chip])
    if _takes_ay_writes(z) and address < 16:
        _set_ay_register(z, audio, audio.selected_chip, address, value & 0xFF)
    return value


@handler
def read_ay(z: Next, audio: Audio, port: int, value: int) -> int:
    """FFFD gives the register, as BFFD does with a +3's timing. BFF5 tells which is selected."""
    chip = audio.selected_chip
    address, is_ay = widen(audio.addresses[chip]), register(z, PERIPHERALS_2) & AY_MODE
    if not is_port_enabled(z, _ENABLE_AY):
        return value
    if not port & 0x4008:
        return (3 - chip) << 6 | address
    if not port & 0x4000 and z.timing != AS_PLUS_3:
        return value
    number, ay = address & 15, audio.chips[chip]
    is_input = number >= _PORT_A and not generators.register(ay, MIXER) >> (number - 8) & 1
    if is_input or (address >= 16 and not is_ay):
        return 0xFF
    return generators.register(ay, number) if is_ay else widen(audio.written[16 * chip + number])


@handler
def write_dac_port(z: Next, audio: Audio, port: int, value: int) -> int:
    enables, chosen = register(z, FIRST_PORT_ENABLES + 2), 0
    if enables & _SOUNDRIVE_2:
        enables &= ~_PENTAGON
    for bit in range(8):
        chosen |= widen(_DACS_BY_PORT[port & 0xFF, bit]) * (enables >> bit & 1)
    _set_dacs(z, audio, chosen, value)
    return value


@handler
def write_dac_register(z: Next, audio: Audio, number: int, value: int) -> int:
    _set_dacs(z, audio, _A | _D if number == MONO_DACS else _B if number == LEFT_DAC else _C, value)
    return value


@handler
def read_pi_sample(z: Next, audio: Audio, number: int, value: int) -> int:
    """The same NextRegs give the sound of a Raspberry Pi. With none, that is at its middle."""
    return 0 if number == MONO_DACS else DAC_AT_REST


@handler
def move_speaker(z: Next, audio: Audio, port: int, value: int) -> int:
    audio.speaker = value >> 3 & 3
    log_levels(z, audio)
    return value


@handler
def hear_tape(z: Next, audio: Audio, port: int, value: int) -> int:
    """As the program does, when it reads port FE."""
    level = tape_level(z) & 1 if z.deck.playing else 0
    if level != audio.tape_level:
        audio.tape_level = level
        log_levels(z, audio)
    return value
