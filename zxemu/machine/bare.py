"""`zxemu.Z80`: the CPU on its own."""

from typing import Any

from zxemu.arguments import whole_number
from zxemu.board.board import LONGEST_CALL_TSTATES
from zxemu.board.memory import Bytes
from zxemu.board.registers import Registers, capture_registers, restore_registers
from zxemu.board.user_ports import PortHandle, Reader, UserPorts, Writer
from zxemu.board.wires import lay
from zxemu.core.build.native import library
from zxemu.core.systems.bare.state import BareCpu

_PICKLED_FIELDS = ("int_line", "int_vector", "nmi_pending", "nmi_refused_at", "iff2_copied_at")


class Z80(Registers):
    """A bare CPU with 64K of RAM, no contention, and ports that read what `ports` holds."""

    __slots__ = ("_library", "_user_ports", "memory", "ports")
    _z: BareCpu

    def __init__(self) -> None:
        super().__init__(BareCpu())
        self._z.reset_cpu()
        self._z.ports[:] = self._z.int_vector = 0xFF
        self._library = library("bare")
        self._user_ports: UserPorts | None = None
        self.memory = Bytes.of_array(self._z.memory)
        self.ports = Bytes.of_array(self._z.ports)

    @property
    def tstates(self) -> int:
        return self._z.t

    @tstates.setter
    def tstates(self, value: int) -> None:
        z = self._z
        shift = whole_number(value, "tstates") - z.t
        z.t += shift
        z.int_refused_at += shift
        z.nmi_refused_at += shift
        z.iff2_copied_at += shift

    def step(self) -> int:
        """Run one instruction, or one response to an interrupt. Returns its T-states."""
        start = self._z.t
        self.run(tstates=1)
        return self._z.t - start

    def run(self, tstates: int) -> None:
        """Run to the first instruction boundary at or after this many T-states."""
        z = self._z
        if self._user_ports:
            self._user_ports.check_is_between_instructions()
        end = z.t + whole_number(tstates, "tstates")
        while z.t < end:
            z.deadline = min(end, z.t + LONGEST_CALL_TSTATES)
            self._library.call("run", z)
            if z.stop and self._user_ports:
                z.stop = 0
                self._user_ports.serve()

    def on_port(
        self,
        port: int,
        mask: int | None = None,
        *,
        read: Reader | None = None,
        write: Writer | None = None,
    ) -> PortHandle:
        """As for a `Machine`. Where `read` gives None, `ports` answers."""
        self._user_ports = self._user_ports or UserPorts(self._z, self._rewire)
        return self._user_ports.add(port, mask, read, write)

    def _rewire(self) -> None:
        lay(self._z.wiring, self._user_ports.leads() if self._user_ports else ())

    def interrupt(self, active: bool = True, vector: int = 0xFF) -> None:
        """Hold the INT line active, or let it go. In mode 0 the vector is taken as an RST."""
        self._z.int_line, self._z.int_vector = bool(active), whole_number(vector, "vector", 0xFF)

    def nmi(self) -> None:
        self._z.nmi_pending = 1

    def __reduce__(self) -> tuple[Any, ...]:
        fields = {name: getattr(self._z, name) for name in ("t", *_PICKLED_FIELDS)}
        return Z80, (), (fields, capture_registers(self._z), self.memory[:], self.ports[:])

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        fields, registers, self.memory[:], self.ports[:] = state
        for name, value in fields.items():
            setattr(self._z, name, value)
        restore_registers(self._z, registers)
