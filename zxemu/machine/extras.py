"""What an exact resumption needs beyond an ordinary snapshot, as JSON values.

The keys are a stored format, described in docs/state-file.md. For now each is also the path of
its field in the machine's record: a field that is renamed must keep its key. Every value is
checked against its range on the way in, because the core checks nothing.
"""

import base64
import zlib
from typing import TYPE_CHECKING, Any

import numpy as np

from zxemu.board.zx8x import Zx8xHardware
from zxemu.core.chips.state import DECK_PULSES, PAPER_ROWS
from zxemu.core.systems.spectrum.state import KEPT_FRAMES, LOG_EVENTS
from zxemu.core.systems.zx8x.state import LINE_TSTATES, WHITE
from zxemu.core.z80.state import NEVER
from zxemu.errors import FormatError
from zxemu.files import MAX_FILE_BYTES
from zxemu.formats.tape.blocks import DataBlock
from zxemu.formats.tape.playing.playback import Position
from zxemu.formats.writing import tape_from_bytes, tape_to_bytes

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine

_Limits = dict[str, tuple[int, int]]

_FLAG, _BYTE, _WORD = (0, 1), (0, 0xFF), (0, 0xFFFF)
_COUNT, _TIME, _TIME_OR_NEVER = (0, 1 << 56), (-(1 << 56), 1 << 56), (-NEVER, NEVER)
_CENTURY_SECONDS = 100 * 365 * 86400
_LONGEST_PRINTER_LAG_TSTATES = 10_000_000
_MOST_DISK_PARAMETERS = 8


def _fields(prefix: str, limits: tuple[int, int], names: str) -> _Limits:
    return {prefix + name: limits for name in names.split()}


def _ay(prefix: str) -> _Limits:
    return _fields(prefix, _TIME, "tick") | _fields(prefix, _COUNT, "counters steps")


_COMMON = {
    **_fields("", _COUNT, "frame_count"),
    **_fields("", _TIME, "int_refused_at nmi_refused_at iff2_copied_at traps.0.armed_at"),
    **_fields("", _TIME_OR_NEVER, "keys_polled_at"),
    **_fields("", _FLAG, "nmi_pending"),
    **_fields("", (0, 0x1F), "keys sticks"),
    **_fields("listener.", _COUNT, "read_at pc port registers loader_reads loader_seen_at"),
    **_fields("printer.", _FLAG, "running slow row_is_open stylus"),
    "printer.port_mask": _BYTE,
    "printer.dot_tstates": (0, 440),
    "printer.row_started_at": _TIME,
    "printer.written_dot": (-1, 0xFFFF),
    "printer.row_count": (0, PAPER_ROWS // 2),
    "printer.paper": _BYTE,
    **_fields("deck.", _FLAG, "playing automatic pulse_levels"),
    **_fields("deck.", _TIME, "stopped_tstates stopped_at_tape_time refill_at_tape_time"),
    **_fields("deck.", (0, DECK_PULSES), "pulse pulse_count"),
    "deck.pulse_ends": _TIME,
}

_SPECTRUM = {
    "epoch": _TIME,
    "tape_level": _FLAG,
    "last_contended_byte": _BYTE,
    "log_number": (0, KEPT_FRAMES - 1),
    **_ay("ay."),
    **_fields("disk_controller.", _BYTE, "command unit bytes_awaited bytes_received seek_status"),
    **_fields("disk_controller.", _BYTE, "results result_count"),
}
for _log in (f"logs.{number}." for number in range(KEPT_FRAMES)):
    _SPECTRUM |= {
        **_fields(_log, _BYTE, "port_fe video_mode tape_level has_hi_res ay.registers screens"),
        **_ay(_log + "ay."),
        _log + "event_count": (0, LOG_EVENTS),
        _log + "event_tstates": (0, 1 << 20),
        _log + "event_targets": _WORD,
        _log + "event_values": _BYTE,
    }

_ZX8X = {
    "t": _COUNT,
    "last_frame_tstates": (0, 1 << 20),
    **_fields("", _TIME_OR_NEVER, "wait_from next_edge_at"),
    **_fields("", _FLAG, "is_50_hz hsync vsync nmi_generator"),
    **_fields("", (0, 7), "m1_chain line_counter"),
    "bus_address": _WORD,
    **_fields("television.", _FLAG, "sync line_is_locked frame_is_locked raster_number"),
    **_fields("television.", _TIME, "sync_started_at line_started_at frame_started_at"),
    "television.line": (0, 400),
    "television.locked_lines": _COUNT,
    **_fields("television.", (0, 20), "bounce_lines last_bounce_lines"),
    "television.last_frame_had_picture": _FLAG,
    "television.rasters": _WORD,
}


def _limits(zx: "Machine") -> _Limits:
    return _COMMON | (_SPECTRUM if zx._spec.family.name == "spectrum" else _ZX8X)


def _locate(zx: "Machine", key: str) -> tuple[Any, str]:
    *steps, name = key.split(".")
    owner: Any = zx._hardware.z
    for step in steps:
        owner = owner[int(step)] if step.isdigit() else getattr(owner, step)
    return owner, name


def _in_use(owner: Any, name: str) -> Any:
    """An array without the stale entries after its count."""
    count = {"event": "event_count", "pulse": "pulse_count"}.get(name.partition("_")[0])
    return getattr(owner, name)[: getattr(owner, count) if count else None]


def _pack(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data, 1)).decode()


def _unpack(text: str) -> bytes:
    inflater = zlib.decompressobj()
    data = inflater.decompress(base64.b64decode(text, validate=True), 2 * MAX_FILE_BYTES)
    if not inflater.eof:
        raise ValueError("packed data is cut off or too large")
    return data


def capture(zx: "Machine") -> dict[str, Any]:
    deck = zx.tape
    extras: dict[str, Any] = {
        "joystick": zx.joystick_kind,
        "fast_load": zx.fast_load,
        "paper": _pack(bytes(zx._paper)),
        "tape": _pack(tape_to_bytes(deck._tape)),
        "tape.position": deck._position.to_json(),
        "tape.next_position": deck._next_position.to_json(),
        "tape.stops_next": deck._stops_next,
        "tape.saved_header": _pack(deck._saved_header.data if deck._saved_header else b""),
    }
    for key in _limits(zx):
        owner, name = _locate(zx, key)
        value = getattr(owner, name)
        if not isinstance(value, int):
            value = _in_use(owner, name)
            value = _pack(value.astype(value.dtype.newbyteorder("<")).tobytes())
        extras[key] = value
    return extras


def restore(zx: "Machine", extras: dict[str, Any], name: str) -> None:
    key = "tape"
    try:
        _restore_deck(zx, extras)
        for key, limits in _limits(zx).items():
            if key in extras:
                _restore_field(*_locate(zx, key), extras[key], *limits)
        key = "settings"
        zx._paper[:] = _unpack(extras["paper"])
        zx.joystick_kind, zx.fast_load = extras["joystick"], bool(extras["fast_load"])
        key = "times"
        _check_agreement(zx)
        _check_room_to_run(zx)
    except (KeyError, TypeError, ValueError, zlib.error, FormatError) as error:
        raise FormatError(f"{name}: the saved state is damaged ({key}: {error}).") from error
    if isinstance(zx._hardware, Zx8xHardware):
        zx._hardware.tune(50 if zx._hardware.z.is_50_hz else 60)


def _restore_field(owner: Any, name: str, value: Any, lowest: int, highest: int) -> None:
    target = getattr(owner, name)
    if isinstance(target, int):
        if not isinstance(value, int) or not lowest <= value <= highest:
            raise ValueError("out of range")
        setattr(owner, name, value)
    else:
        values = np.frombuffer(_unpack(value), target.dtype.newbyteorder("<"))
        if len(values) and not lowest <= int(values.min()) <= int(values.max()) <= highest:
            raise ValueError("out of range")
        target[: len(values)] = values


def _restore_deck(zx: "Machine", extras: dict[str, Any]) -> None:
    deck = zx.tape
    deck._tape = tape_from_bytes(_unpack(extras["tape"]))
    deck._position = Position.from_json(extras["tape.position"])
    deck._next_position = Position.from_json(extras["tape.next_position"])
    deck._stops_next = bool(extras["tape.stops_next"])
    header = _unpack(extras["tape.saved_header"])
    deck._saved_header = DataBlock(header) if header else None


def _check_agreement(zx: "Machine") -> None:
    """Devices catch up in steps, so none may be far from the CPU's time."""
    z, now = zx._hardware.z, zx.tstates
    agrees = (z.printer.dot_tstates > 0 or not z.printer.running) and len(zx._paper) % 32 == 0
    pending_pulses = z.deck.pulse_ends[: z.deck.pulse_count] > z.deck.refill_at_tape_time
    agrees &= int(pending_pulses.sum()) <= DECK_PULSES // 2
    if isinstance(zx._hardware, Zx8xHardware):
        tv = z.television
        times = [tv.line_started_at, z.next_edge_at if z.is_zx81 else z.next_edge_at - NEVER + now]
        times.append(now if z.wait_from == NEVER else z.wait_from)
        agrees &= all(abs(time - now) < 4 * LINE_TSTATES for time in times)
        agrees &= 0 <= now - tv.frame_started_at < (tv.line + 8) * 2 * LINE_TSTATES
        agrees &= int(tv.rasters.view(np.uint8).max()) <= WHITE
    if not agrees:
        raise ValueError("they contradict each other")


def _check_room_to_run(zx: "Machine") -> None:
    """No count may be ahead of what drives it, or it would outgrow its range as the machine ran."""
    z, now, century = zx._hardware.z, zx.tstates, _CENTURY_SECONDS * zx.clock_hz
    deck = z.deck
    counts = [(now, century), (z.frame_count, now)]
    counts += [(deck.stopped_tstates, now), (deck.stopped_at_tape_time, now)]
    counts.append((int(abs(deck.pulse_ends).max()), now + century))
    if z.printer.running:
        counts.append((now - z.printer.row_started_at, _LONGEST_PRINTER_LAG_TSTATES))
    if isinstance(zx._hardware, Zx8xHardware):
        counts.append((z.television.locked_lines, now))
    else:
        disk = z.disk_controller
        counts += [(z.ay.tick, now), (int((z.ay.steps + z.ay.counters).max()), z.ay.tick)]
        counts.append((disk.bytes_received + disk.bytes_awaited, _MOST_DISK_PARAMETERS))
    if not all(0 <= count <= most for count, most in counts):
        raise ValueError("a count is ahead of its clock")
