"""The Z80's registers, by name."""

from dataclasses import dataclass
from typing import Any, Self, overload

from zxemu.arguments import whole_number
from zxemu.core.z80.state import Cpu
from zxemu.formats.snapshot.contents import Registers as StoredRegisters

# Enough to describe the CPU: the other names are halves of these.
REGISTER_NAMES = (
    "af", "bc", "de", "hl", "af_", "bc_", "de_", "hl_", "ix", "iy", "sp", "pc", "i", "r", "wz", "q",
    "iff1", "iff2", "im", "halted",
)  # fmt: skip


@dataclass
class _Register:
    """Some bits of a field of the record: by default, of the one with the same name."""

    mask: int
    field: str = ""
    shift: int = 0

    def __set_name__(self, _owner: type, name: str) -> None:
        self.name = name
        self.field = self.field or name

    @overload
    def __get__(self, registers: None, _owner: type) -> Self: ...
    @overload
    def __get__(self, registers: "Registers", _owner: type) -> int: ...
    def __get__(self, registers: "Registers | None", _owner: type) -> Any:
        return self if registers is None else self._read(registers._z)  # noqa: SLF001

    def __set__(self, registers: "Registers", value: int) -> None:
        checked = whole_number(value, self.name, self.mask)
        self._write(registers._z, checked)  # noqa: SLF001

    def _read(self, z: Cpu) -> int:
        return int(getattr(z, self.field)) >> self.shift & self.mask

    def _write(self, z: Cpu, value: int) -> None:
        others = getattr(z, self.field) & ~(self.mask << self.shift)
        setattr(z, self.field, others | value << self.shift)


class _Flag(_Register):
    def _read(self, z: Cpu) -> bool:
        return bool(getattr(z, self.field))


class _BitOfF(_Register):
    def __init__(self, bit: int) -> None:
        super().__init__(1, "f", bit)

    def _read(self, z: Cpu) -> bool:
        return bool(super()._read(z))


class _InterruptMode(_Register):
    def _write(self, z: Cpu, value: int) -> None:
        z.im = whole_number(value, "im", 2)


class _Af(_Register):
    def _read(self, z: Cpu) -> int:
        return z.a << 8 | z.f

    def _write(self, z: Cpu, value: int) -> None:
        z.a, z.f = divmod(value, 0x100)


class _R(_Register):
    def _read(self, z: Cpu) -> int:
        return z.r7 | z.refresh & 0x7F

    def _write(self, z: Cpu, value: int) -> None:
        z.r7, z.refresh = value & 0x80, value


class Registers:
    """`zx.cpu`. While the CPU is halted, `pc` is the address after the HALT."""

    __slots__ = ("_z",)  # so that a misspelt register is an error

    a, f, i, q = (_Register(0xFF) for _ in range(4))
    b, c = _Register(0xFF, "bc", 8), _Register(0xFF, "bc")
    d, e = _Register(0xFF, "de", 8), _Register(0xFF, "de")
    h, l = _Register(0xFF, "hl", 8), _Register(0xFF, "hl")
    bc, de, hl, af_, bc_, de_, hl_, ix, iy, sp, pc, wz = (_Register(0xFFFF) for _ in range(12))
    iff1, iff2, halted = (_Flag(1) for _ in range(3))
    af, r, im = _Af(0xFFFF), _R(0xFF), _InterruptMode(0xFF)
    carry, subtract, half_carry, zero, sign = map(_BitOfF, (0, 1, 4, 6, 7))
    parity, overflow = _BitOfF(2), _BitOfF(2)

    def __init__(self, z: Cpu) -> None:
        self._z = z

    def __repr__(self) -> str:
        def shown(name: str) -> str:
            digits = len(f"{vars(Registers)[name].mask:X}") if name != "im" else 1
            return f"{name}={getattr(self, name):0{digits}X}"

        return " ".join(map(shown, REGISTER_NAMES))


def is_register(name: str) -> bool:
    return isinstance(vars(Registers).get(name), _Register)


def capture_registers(z: Cpu) -> StoredRegisters:
    values = {name: getattr(Registers(z), name) for name in REGISTER_NAMES}
    return StoredRegisters(**values, after_ei=z.int_refused_at == z.epoch + z.t)


def restore_registers(z: Cpu, stored: StoredRegisters) -> None:
    for name in REGISTER_NAMES:
        setattr(Registers(z), name, getattr(stored, name))
    z.int_refused_at = z.epoch + z.t if stored.after_ei else -1
