"""A device's part of a state file, and the layout that ties its keys to a record's fields.

The keys belong to the file and never change; a field may be renamed or moved at will. Every value
is checked against its range on the way in, because the core checks nothing.
"""

from typing import Any, NamedTuple

from zxemu.core.records import Record
from zxemu.core.z80.state import NEVER
from zxemu.formats.snapshot.packing import pack_array, unpack_array

Section = dict[str, Any]
Limits = tuple[int, int]

FLAG, BYTE, WORD = (0, 1), (0, 0xFF), (0, 0xFFFF)
COUNT, TIME, TIME_OR_NEVER = (0, 1 << 56), (-(1 << 56), 1 << 56), (-NEVER, NEVER)
CENTURY_SECONDS = 100 * 365 * 86400


class Field(NamedTuple):
    path: str  # with dots, through nested records
    limits: Limits
    length_field: str = ""  # beside an array, if only so much of it is in use


Layout = dict[str, Field]


def fields_as_section(record: Record, layout: Layout) -> Section:
    section: Section = {}
    for key, field in layout.items():
        owner, name = _locate(record, field)
        value = getattr(owner, name)
        if not isinstance(value, int):
            length = getattr(owner, field.length_field) if field.length_field else None
            value = pack_array(value[:length])
        section[key] = value
    return section


def fill_fields(record: Record, layout: Layout, section: Any) -> None:
    """A missing key leaves its field as it was at power-on. Raises ValueError."""
    require(isinstance(section, dict), "a part of it is not an object")
    for key, field in layout.items():
        if key not in section:
            continue
        owner, name = _locate(record, field)
        target, value, (lowest, highest) = getattr(owner, name), section[key], field.limits
        if isinstance(target, int):
            require(isinstance(value, int) and lowest <= value <= highest, f"{key} is out of range")
            setattr(owner, name, value)
            continue
        values = unpack_array(value, target.dtype, len(target))
        if len(values):
            is_in_range = lowest <= int(values.min()) <= int(values.max()) <= highest
            require(is_in_range, f"{key} is out of range")
        target[: len(values)] = values
        if field.length_field:
            setattr(owner, field.length_field, len(values))


def parts_of(section: Section, key: str, count: int) -> list[Any]:
    """The list under a key, or nothing if there is none."""
    parts = section.get(key, [])
    require(isinstance(parts, list) and len(parts) in (0, count), f"{key} is not a list of {count}")
    return list(parts)


def require(condition: object, problem: str = "its values contradict each other") -> None:
    if not condition:
        raise ValueError(problem)


def _locate(record: Record, field: Field) -> tuple[Any, str]:
    *steps, name = field.path.split(".")
    owner: Any = record
    for step in steps:
        owner = owner[int(step)] if step.isdigit() else getattr(owner, step)
    return owner, name
