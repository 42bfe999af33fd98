"""Version 1 of the state file kept one flat object, `extras`. This turns it into sections.

Both ends are frozen: what release 1.0 wrote, and version 1 of each section. So nothing here may
refer to the core's records, and nothing here needs to change when they do.
"""

from typing import Any

import numpy as np

from zxemu.formats.faults import damaged
from zxemu.formats.snapshot.contents import JOYSTICKS, Snapshot
from zxemu.formats.snapshot.packing import pack, pack_array, unpack, unpack_array
from zxemu.models import MODELS

_Extras = dict[str, Any]

# By section: its keys, each with the key of version 1 that it takes its value from.
_EVERY_MODEL = {
    "cpu": {
        "frames": "frame_count",
        "nmi_requested": "nmi_pending",
        "no_int_at": "int_refused_at",
        "no_nmi_at": "nmi_refused_at",
        "iff2_read_at": "iff2_copied_at",
    },
    "keyboard": {"half_rows": "keys", "polled_at": "keys_polled_at"},
    "joysticks": {"interface": "joystick", "held": "sticks"},
    "tape-traps": {"fast": "fast_load", "load_retry_at": "traps.0.armed_at"},
    "paper": {"rows": "paper"},
    "deck": {
        "tape": "tape",
        "stretch_start": "tape.position",
        "stretch_end": "tape.next_position",
        "stops_after": "tape.stops_next",
        "saved_header": "tape.saved_header",
        "motor_on": "deck.playing",
        "follows_loader": "deck.automatic",
        "idle_tstates": "deck.stopped_tstates",
        "stopped_at": "deck.stopped_at_tape_time",
        "stretch_due_at": "deck.refill_at_tape_time",
        "pulse": "deck.pulse",
        "pulse_ends": "deck.pulse_ends",
        "pulse_levels": "deck.pulse_levels",
        "read_at": "listener.read_at",
        "read_by_pc": "listener.pc",
        "read_port": "listener.port",
        "read_registers": "listener.registers",
        "loader_reads": "listener.loader_reads",
        "loader_heard_at": "listener.loader_seen_at",
    },
}
_PRINTER = {
    "decoded_bits": "printer.port_mask",
    "motor_on": "printer.running",
    "slow_asked": "printer.slow",
    "stylus_on": "printer.stylus",
    "dot_tstates": "printer.dot_tstates",
    "row_began_at": "printer.row_started_at",
    "in_row": "printer.row_is_open",
    "last_dot": "printer.written_dot",
    "finished_rows": "printer.row_count",
    "rows": "printer.paper",
}
_AY = {"ticks": "ay.tick", "phases": "ay.counters", "steps": "ay.steps"}
_DISK_CONTROLLER = {
    "command": "disk_controller.command",
    "drive_and_head": "disk_controller.unit",
    "parameters_due": "disk_controller.bytes_awaited",
    "parameters_taken": "disk_controller.bytes_received",
    "next_result": "disk_controller.results",
    "results_due": "disk_controller.result_count",
    "seek_result": "disk_controller.seek_status",
}
_SYNC = {
    "address_bus": "bus_address",
    "hsync": "hsync",
    "vsync": "vsync",
    "fetches_since_int": "m1_chain",
    "character_row": "line_counter",
    "nmi_enabled": "nmi_generator",
    "timer_edge_at": "next_edge_at",
    "nmi_pulse_at": "wait_from",
    "50_hz": "is_50_hz",
}
_TELEVISION = {
    "in_sync_pulse": "television.sync",
    "pulse_began_at": "television.sync_started_at",
    "line": "television.line",
    "line_began_at": "television.line_started_at",
    "line_locked": "television.line_is_locked",
    "lines_locked": "television.locked_lines",
    "frame_began_at": "television.frame_started_at",
    "frame_locked": "television.frame_is_locked",
    "bounce": "television.bounce_lines",
    "last_bounce": "television.last_bounce_lines",
    "last_was_picture": "television.last_frame_had_picture",
    "last_tstates": "last_frame_tstates",
}

_LOGS, _LOG_EVENTS, _SOUND_EVENTS = 3, 0x4000, 0x2000
_SCREEN_BYTES, _SECOND_SCREEN, _RASTER_BYTES = 0x1B00, 0x2000, 352 * 296
# An event's target in version 1, where sound and picture shared a log. Lower ones are the screens.
_PORT_FE, _VIDEO_MODE, _TAPE_LEVEL, _SNOW, _DOUBLED_CELL = range(0x4000, 0x4005)
_FIRST_AY_REGISTER = 0x4010
_SPEAKER_CHANGE, _EAR_CHANGE = 16, 17


def upgrade(extras: _Extras, snapshot: Snapshot) -> None:
    if not extras:
        return
    if snapshot.joystick is None and extras.get("joystick") in JOYSTICKS:
        snapshot.joystick = extras["joystick"]
    if snapshot.printer is None and "printer.port_mask" in extras:
        snapshot.printer = bool(extras["printer.port_mask"])
    try:
        sections = _sections(extras, snapshot)
    except (TypeError, ValueError) as error:
        raise damaged(f"its saved state cannot be read ({error})") from error
    snapshot.sections = {name: {"version": 1} | section for name, section in sections.items()}


def _renamed(extras: _Extras, keys: dict[str, str], prefix: str = "") -> _Extras:
    return {new: extras[prefix + old] for new, old in keys.items() if prefix + old in extras}


def _sections(extras: _Extras, snapshot: Snapshot) -> dict[str, _Extras]:
    model = MODELS[snapshot.model]
    sections = {name: _renamed(extras, keys) for name, keys in _EVERY_MODEL.items()}
    sections["paper"]["characters"] = pack(b"")
    if snapshot.printer:
        sections["zx-printer"] = _renamed(extras, _PRINTER)
    if model.ay:
        sections["ay"] = _renamed(extras, _AY)
    if model.has_disk_controller:
        sections["upd765"] = _renamed(extras, _DISK_CONTROLLER)
    if model.ula:
        position = snapshot.frame_tstates % model.ula.frame_tstates
        sections["cpu"]["tstates"] = extras.get("epoch", 0) + position
        return sections | _ula_and_sound(extras, bool(model.ay))
    sections["cpu"]["tstates"] = extras.get("t", 0)
    television = _renamed(extras, _TELEVISION) | _rasters(extras)
    return sections | {"sync": _renamed(extras, _SYNC), "television": television}


def _rasters(extras: _Extras) -> _Extras:
    if "television.rasters" not in extras:
        return {}
    both = unpack(extras["television.rasters"], 2 * _RASTER_BYTES)
    rasters = pack(both[:_RASTER_BYTES]), pack(both[_RASTER_BYTES:])
    number = extras.get("television.raster_number", 0) & 1
    return {"pixels": rasters[number], "last_pixels": rasters[number ^ 1]}


def _ula_and_sound(extras: _Extras, has_ay: bool) -> dict[str, _Extras]:
    ula = _renamed(extras, {"bus_byte": "last_contended_byte"})
    sound = _renamed(extras, {"ear": "tape_level"})
    if "log_number" in extras:
        oldest_first = [(extras["log_number"] + age) % _LOGS for age in (1, 2, 3)]
        frames = [_frame(extras, f"logs.{number}.", has_ay) for number in oldest_first]
        ula["frames"] = [seen for seen, _ in frames[1:]]
        sound["frames"] = [heard for _, heard in frames]
    return {"ula": ula, "sound": sound}


def _frame(extras: _Extras, log: str, has_ay: bool) -> tuple[_Extras, _Extras]:
    """What was seen in it, and what was heard."""
    tstates, targets, values = (
        unpack_array(extras.get(f"{log}event_{name}", pack(b"")), kind, _LOG_EVENTS)
        for name, kind in (("tstates", np.int32), ("targets", np.uint16), ("values", np.uint8))
    )
    if not len(tstates) == len(targets) == len(values):
        raise ValueError("a frame's events differ in number")
    port_fe, is_fe = extras.get(log + "port_fe", 0), targets == _PORT_FE

    def changes(chosen: Any, kinds: Any, new_values: Any) -> _Extras:
        columns = {"tstates": tstates, "kinds": kinds, "values": new_values}
        return {f"change_{key}": pack_array(column[chosen]) for key, column in columns.items()}

    screens = unpack(extras.get(log + "screens", pack(b"")), 2 * _SECOND_SCREEN)
    seen = _renamed(extras, {"mode": "video_mode"}, log) | {
        "border": port_fe & 7,
        "screen": pack(screens[:_SCREEN_BYTES]),
        "second_screen": pack(screens[_SECOND_SCREEN:][:_SCREEN_BYTES]),
    }
    is_snow = (targets == _SNOW) | (targets == _DOUBLED_CELL)
    is_seen = (targets <= _VIDEO_MODE) | is_snow
    seen |= changes(is_seen, targets - is_snow, np.where(is_fe, values & 7, values))

    ay = {"ay_registers": "ay.registers"} | {f"ay_{new}": old for new, old in _AY.items()}
    heard = _renamed(extras, {"ear": "tape_level"} | ay, log)
    heard |= {"speaker": port_fe >> 3 & 3, "ay_plays": has_ay}
    is_ear, is_ay = targets == _TAPE_LEVEL, targets >= _FIRST_AY_REGISTER
    kinds = np.where(is_ay, targets & 15, np.where(is_fe, _SPEAKER_CHANGE, _EAR_CHANGE))
    is_heard = np.flatnonzero(is_fe | is_ear | is_ay)[:_SOUND_EVENTS]
    heard |= changes(is_heard, kinds.astype(np.uint8), np.where(is_fe, values >> 3 & 3, values))
    return seen, heard
