"""zxemu's own state file: versioned JSON, for any model. docs/state-file.md describes it."""

import base64
import json
import re
import zlib
from typing import Any

from zxemu.formats.binary import inflate
from zxemu.formats.faults import damaged, fault
from zxemu.formats.snapshot.contents import (
    CHUNK_BYTES,
    JOYSTICKS,
    Chunk,
    RomName,
    Snapshot,
    UlaPlusState,
)
from zxemu.formats.snapshot.memory import bank_sizes_bytes, check_banks
from zxemu.models import MODELS

_FORMAT = "zxemu-state"
_VERSION = 2
_MOST_ROMS = 16

# Each key, with its largest value. These names belong to the file, and never change.
_WORDS = ("af", "bc", "de", "hl", "af_", "bc_", "de_", "hl_", "ix", "iy", "sp", "pc", "wz")
_REGISTERS = dict.fromkeys(_WORDS, 0xFFFF) | {"i": 0xFF, "r": 0xFF, "q": 0xFF, "im": 2}
_REGISTERS |= dict.fromkeys(("iff1", "iff2", "halted", "after_ei"), True)
_MACHINE = dict.fromkeys(("port_fe", "port_7ffd", "port_1ffd", "port_f4", "port_ff"), 0xFF)
_MACHINE |= {"frame_tstates": 1 << 20, "ay_selected": 0xFF, "issue2": True, "late_timing": True}
_ULAPLUS = {"mode": 0xFF, "selected": 0xFF, "port_ff": 0x3F, "shows_bank_7": True}
_CARTRIDGE_BANKS = ("dock", "exrom", "home")


def is_zxstate(data: bytes) -> bool:
    return data[:64].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") and _FORMAT.encode() in data


def read_zxstate(data: bytes) -> Snapshot:
    state = _read_state(data)
    if not isinstance(model := state.get("model"), str) or model not in MODELS:
        raise damaged("it names no known model")
    snapshot = Snapshot(model)
    _set_numbers(snapshot, state, _MACHINE)
    _set_numbers(snapshot.registers, _object(state.get("registers"), "registers"), _REGISTERS)
    ay = state.get("ay_registers", [0] * 16)
    if not isinstance(ay, list) or len(ay) != 16:
        raise damaged("ay_registers is not a list of 16 numbers")
    snapshot.ay_registers = bytes(_number(value, 0xFF, "ay_registers") for value in ay)
    banks = _object(state.get("banks"), "banks")
    limit_bytes = max(bank_sizes_bytes(MODELS[model]))
    snapshot.banks = {n: _unpack(banks.get(str(n)), limit_bytes) for n in MODELS[model].banks}
    check_banks(snapshot)
    cartridge = _object(state.get("cartridge", {}), "cartridge")
    for bank in _CARTRIDGE_BANKS:
        setattr(snapshot.cartridge, bank, _read_chunks(cartridge.get(bank, {})))
    snapshot.joystick, printer = state.get("joystick"), state.get("printer")
    if snapshot.joystick not in (*JOYSTICKS, None):
        raise damaged("it names no known joystick")
    snapshot.printer = None if printer is None else bool(_number(printer, True, "printer"))
    _read_devices(state, snapshot)
    return snapshot


def write_zxstate(snapshot: Snapshot) -> bytes:
    cartridge = {
        bank: _write_chunks(chunks)
        for bank in _CARTRIDGE_BANKS
        if (chunks := getattr(snapshot.cartridge, bank))
    }
    state = {
        "format": _FORMAT,
        "version": _VERSION,
        "model": snapshot.model,
        "registers": _get_numbers(snapshot.registers, _REGISTERS),
        **_get_numbers(snapshot, _MACHINE),
        "joystick": snapshot.joystick,
        "printer": snapshot.printer,
        "ay_registers": list(snapshot.ay_registers),
        "banks": {n: _pack(memory) for n, memory in sorted(snapshot.banks.items())},
        "cartridge": cartridge,
        **_devices(snapshot),
    }
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in state.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def supplement_of(snapshot: Snapshot) -> dict[str, Any]:
    """What a .szx file has no field for."""
    return {
        "format": _FORMAT,
        "version": _VERSION,
        "q": snapshot.registers.q,
        "home": _write_chunks(snapshot.cartridge.home),
        "model": snapshot.model,
        **_devices(snapshot),
    }


def read_supplement(data: bytes, snapshot: Snapshot) -> None:
    state = _read_state(data)
    snapshot.registers.q = _number(state.get("q", 0), 0xFF, "q")
    snapshot.cartridge.home = _read_chunks(state.get("home", {}))
    own = MODELS.get(str(state.get("model")))  # one that .szx has no number for
    if own and own.standard_name == snapshot.model:
        snapshot.model = own.name
    _read_devices(state, snapshot)


def _devices(snapshot: Snapshot) -> dict[str, Any]:
    return {
        "addons": list(snapshot.addons),
        "roms": [{"sha256": rom.sha256, "bytes": rom.size_bytes} for rom in snapshot.roms],
        **({"ulaplus": _write_ulaplus(snapshot.ulaplus)} if snapshot.ulaplus else {}),
        "sections": snapshot.sections,
    }


def _write_ulaplus(saved: UlaPlusState) -> dict[str, Any]:
    return _get_numbers(saved, _ULAPLUS) | {"colours": list(saved.colours)}


def _read_ulaplus(entry: dict[str, Any]) -> UlaPlusState:
    if not isinstance(colours := entry.get("colours"), list) or len(colours) != 64:
        raise damaged("the ULAplus's colours are not a list of 64 numbers")
    numbers: dict[str, Any] = {
        key: _number(entry.get(key, 0), largest, key) for key, largest in _ULAPLUS.items()
    }
    return UlaPlusState(colours=bytes(_number(n, 0xFF, "a colour") for n in colours), **numbers)


def _read_devices(state: dict[str, Any], snapshot: Snapshot) -> None:
    if state["version"] <= 1:
        from zxemu.formats.snapshot.state_v1 import upgrade

        upgrade(_object(state.get("extras", {}), "extras"), snapshot)
        return
    addons, roms = state.get("addons", []), state.get("roms", [])
    if not isinstance(addons, list) or not all(isinstance(name, str) for name in addons):
        raise damaged("addons is not a list of names")
    if not isinstance(roms, list) or len(roms) > _MOST_ROMS:
        raise damaged("roms is not a short list")
    snapshot.addons = tuple(dict.fromkeys((*addons, *snapshot.addons)))
    if "ulaplus" in state:
        snapshot.ulaplus = _read_ulaplus(_object(state["ulaplus"], "ulaplus"))
    snapshot.roms = tuple(map(_rom_name, roms))
    snapshot.sections = _object(state.get("sections", {}), "sections")
    for section in snapshot.sections.values():
        _number(_object(section, "a section").get("version"), 0xFFFF, "a section's version")


def _rom_name(value: Any) -> RomName:
    entry = _object(value, "a ROM's name")
    size_bytes = _number(entry.get("bytes"), 1 << 20, "a ROM's size")
    if not size_bytes or not re.fullmatch("[0-9a-f]{64}", str(entry.get("sha256"))):
        raise damaged("a ROM has no size or no SHA-256")
    return RomName(entry["sha256"], size_bytes)


def _read_state(data: bytes) -> dict[str, Any]:
    try:
        state = _object(json.loads(data), "its JSON")
    except (ValueError, RecursionError) as error:
        raise damaged("its JSON cannot be read") from error
    if state.get("format") != _FORMAT or type(state.get("version")) is not int:
        raise fault("is not a zxemu state file.")
    if state["version"] > _VERSION:
        raise fault("was saved by a later version of zxemu. Upgrade zxemu to open it.")
    return state


def _read_chunks(value: Any) -> dict[int, Chunk]:
    chunks = _object(value, "a cartridge bank")
    return {n: _chunk(chunks[str(n)]) for n in range(8) if str(n) in chunks}


def _write_chunks(chunks: dict[int, Chunk]) -> dict[int, Any]:
    return {n: {"writable": c.writable, "data": _pack(c.data)} for n, c in sorted(chunks.items())}


def _object(value: Any, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise damaged(f"{what} is not an object")
    return value


def _number(value: Any, largest: int, key: str) -> int:
    if not isinstance(value, int) or not 0 <= value <= largest:
        raise damaged(f"{key} is not a number from 0 to {largest:d}")
    return type(largest)(value)


def _set_numbers(target: object, source: dict[str, Any], limits: dict[str, int]) -> None:
    for key, largest in limits.items():
        setattr(target, key, _number(source.get(key, 0), largest, key))


def _get_numbers(source: object, limits: dict[str, int]) -> dict[str, int]:
    return {key: type(largest)(getattr(source, key)) for key, largest in limits.items()}


def _chunk(value: Any) -> Chunk:
    entry = _object(value, "a cartridge chunk")
    memory = _unpack(entry.get("data"), CHUNK_BYTES)
    if len(memory) != CHUNK_BYTES:
        raise damaged("a cartridge chunk is not 8K long")
    return Chunk(memory, bool(entry.get("writable")))


def _pack(memory: bytes) -> str:
    return base64.b64encode(zlib.compress(memory)).decode()


def _unpack(text: Any, limit_bytes: int) -> bytes:
    try:
        packed = base64.b64decode(text, validate=True)
    except (TypeError, ValueError) as error:
        raise damaged("some of its memory is missing or is not Base64") from error
    return inflate(packed, "its memory", limit_bytes)
