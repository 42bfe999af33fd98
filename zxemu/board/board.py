"""The inside of a machine: its record, its devices, and the loop that runs them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Protocol, Self, TypeVar, cast

import numpy as np

from zxemu.board.device import Device
from zxemu.board.frame import PALETTE, Frame
from zxemu.board.glyphs import Cells, Font
from zxemu.board.memory import Bytes
from zxemu.board.observers import CoreCall, Observer
from zxemu.board.options import Options
from zxemu.board.registers import Registers
from zxemu.board.saves import Saves
from zxemu.board.synthesis import samples_of, synthesiser
from zxemu.board.user_ports import UserPorts
from zxemu.board.wires import Lead, lay
from zxemu.board.workspace import workspace
from zxemu.core.build.jit import exported_name
from zxemu.core.build.native import library
from zxemu.core.computer import Computer
from zxemu.core.probe.state import Call, Mark, Probe
from zxemu.core.records import Array
from zxemu.core.z80.state import NEVER
from zxemu.formats.snapshot.contents import Snapshot
from zxemu.models import Model

# Python sees Ctrl-C only between calls of the core.
LONGEST_CALL_TSTATES = 50_000_000

AnyDevice = Device["Board"]
_Kind = TypeVar("_Kind", bound=AnyDevice)


class _Slotted(Protocol):
    """Every family's record has these, each at its own size."""

    memory: Array
    read_offsets: Array
    write_offsets: Array


@dataclass
class Outside:
    """What is attached to a board and is no part of its state."""

    observers: list[Observer] = field(default_factory=list)
    saves: Saves = field(default_factory=Saves)
    user_ports: UserPorts | None = None
    was_loaded_in_usr0_mode: bool = False


class Board(ABC):
    slot_bits: int  # the low bits of an address, which lie within a slot

    def __init__(self, model: Model, rom: bytes, options: Options, z: Computer) -> None:
        self.model, self.rom, self.options, self.z = model, rom, options, z
        self.library = library(model.family.name)
        self.devices: dict[str, AnyDevice] = {}
        self.outside = Outside()
        z.clock_hz = model.clock_hz

    # Devices

    def find(self, kind: type[_Kind]) -> _Kind | None:
        device = self.devices.get(kind.name)
        return device if isinstance(device, kind) else None

    def device(self, kind: type[_Kind]) -> _Kind:
        """One that every machine has."""
        device = self.find(kind)
        assert device
        return device

    def connect(self, devices: Iterable[AnyDevice]) -> None:
        """Have just these. Where two answer a read, the later is heard."""
        self.devices = {device.name: device for device in devices}
        self.rewire()

    def rewire(self) -> None:
        leads = self.outside.user_ports.leads() if self.outside.user_ports else []
        for device in self.devices.values():
            for phase, handler, mask, match in device.wires():
                address = self.library.address(exported_name(handler))
                leads.append(Lead(phase, mask, match, address, device.state.pointer))
        lay(self.z.wiring, leads)

    @property
    def user_ports(self) -> UserPorts:
        self.outside.user_ports = self.outside.user_ports or UserPorts(self.z, self.rewire)
        return self.outside.user_ports

    def reset(self) -> None:
        """What the reset button does. RAM keeps its contents, and time goes on."""
        self._check_is_between_instructions()
        self.z.reset_cpu()
        for device in self.devices.values():
            device.reset()

    # Copies

    def take_state_of(self, other: Self) -> None:
        """In place, so that the parts that callers hold stay valid. All copying comes here."""
        self._check_is_between_instructions()
        self.z.buffer[:] = other.z.buffer
        vars(self).update(vars(other), z=self.z, outside=self.outside)
        self.connect(device.fork(self) for device in other.devices.values())

    def fork(self) -> Self:
        twin = object.__new__(type(self))
        twin.z, twin.outside = type(self.z)(np.empty_like(self.z.buffer)), Outside()
        twin.outside.saves.files = self.outside.saves.files.copy()
        twin.take_state_of(self)
        return twin

    # Running

    @property
    def tstates(self) -> int:
        """Since power-on."""
        return self.z.epoch + self.z.t

    @property
    def cpu_tstates(self) -> int:
        """The CPU's own, which differ where it can change its speed."""
        return self.tstates

    def run(
        self,
        deadline: int = NEVER,
        frame_deadline: int = NEVER,
        addresses: Iterable[int] = (),
        routine: Call | None = None,
    ) -> bool:
        """Run to a time, a frame count or one of the addresses. Returns whether it was an address.

        With `routine`, that is followed, and the run also ends if it strays.
        """
        self._check_is_between_instructions()
        z, goals = self.z, list(addresses)
        while (now := z.epoch + z.t) < deadline and (frame := z.frame_count) < frame_deadline:
            z.deadline, z.frame_deadline = min(deadline, now + LONGEST_CALL_TSTATES), frame_deadline
            pc, observers = z.pc, tuple(self.outside.observers)
            if goals or observers:
                self._call_core(CoreCall(z, goals, routine), observers)
                for observer in observers if z.frame_count != frame else ():
                    observer.after_frame()
            else:
                self.library.call("run", z)
            if z.stop:
                self._serve(observers)
                has_moved = z.epoch + z.t > now or z.pc != pc  # a hook can move it in no time
                is_at_goal = z.pc in goals and not z.halted and has_moved
                if is_at_goal or (routine and routine.has_strayed):
                    return True
        return False

    def run_frames(self, count: int = 1) -> None:
        self.run(frame_deadline=self.z.frame_count + count)

    def next_frame(self) -> Frame:
        """Run to the end of this frame, and give it."""
        self.run_frames()
        return self.last_frame()

    def finish_frame(self, frame_deadline: int) -> None:
        """Go on from where a device stopped the core, if one did."""
        if self.z.stop:
            self._serve(())
        self.run(frame_deadline=frame_deadline)

    def step(self) -> None:
        self.run(self.tstates + 1)

    def _call_core(self, call: CoreCall, observers: Iterable[Observer]) -> None:
        for observer in observers:
            observer.before_core(call)
        try:
            if call.probe or call.goals:
                self._call_probed(call, call.probe or workspace(Probe))
            else:
                self.library.call("run", self.z)
        finally:
            for observer in observers:
                observer.after_core()

    def _call_probed(self, call: CoreCall, probe: Probe) -> None:
        core = library(self.model.family.name, watched=True) if call.is_watched else self.library
        probe.marks[call.goals] |= Mark.GOAL.value
        probe.is_calling = call.routine is not None
        if call.routine:
            probe.call.buffer[:] = call.routine.buffer
        try:
            core.call("run_probed", self.z, probe)
        finally:
            probe.marks[call.goals] &= 0xFF ^ Mark.GOAL
            if call.routine:
                call.routine.buffer[:] = probe.call.buffer

    def _serve(self, observers: Iterable[Observer]) -> None:
        self.z.stop = 0
        try:
            for device in self.devices.values():
                device.serve()
            for observer in observers:
                observer.serve()
        finally:
            if self.outside.user_ports:
                self.outside.user_ports.serve()

    def _check_is_between_instructions(self) -> None:
        if self.outside.user_ports:
            self.outside.user_ports.check_is_between_instructions()

    # Registers and memory. A location is an index in `store`, whatever is paged in.

    @property
    def cpu(self) -> Registers:
        return Registers(self.z)

    @property
    def memory(self) -> Bytes:
        return Bytes(0x10000, self.read, self.write)

    @property
    def store(self) -> Array:
        """All its ROM and RAM."""
        return cast(_Slotted, self.z).memory

    def read_locations(self, addresses: Any) -> Any:
        """Of an address, or an array of them."""
        return cast(_Slotted, self.z).read_offsets[addresses >> self.slot_bits] + addresses

    def write_locations(self, addresses: Any) -> Any:
        """The same for writing. ROM's are a place that nothing reads."""
        return cast(_Slotted, self.z).write_offsets[addresses >> self.slot_bits] + addresses

    @abstractmethod
    def bank_locations(self, bank: int) -> range: ...

    def write_at(self, locations: Array, values: Array) -> None:
        self.store[locations] = values

    def read(self, addresses: Any) -> Any:
        return self.store[self.read_locations(addresses)]

    def read_bytes(self, address: int, length: int) -> bytes:
        return bytes(self.read(np.arange(address, address + length) & 0xFFFF))

    def read_word(self, address: int) -> int:
        return int(self.read(address & 0xFFFF)) | int(self.read((address + 1) & 0xFFFF)) << 8

    def write(self, addresses: Array, values: Array) -> None:
        self.write_at(self.write_locations(addresses), values)

    def write_bytes(self, address: int, data: bytes) -> None:
        addresses = np.arange(address, address + len(data)) & 0xFFFF
        self.write(addresses, np.frombuffer(data, np.uint8))

    def bank(self, number: int) -> Array:
        locations = self.bank_locations(number)
        return self.store[locations.start : locations.stop]

    def bank_at(self, address: int) -> int | None:
        """The RAM bank that is paged in there."""
        location = int(self.read_locations(address))
        return next((n for n in self.model.banks if location in self.bank_locations(n)), None)

    @property
    def ram_k(self) -> int:
        return sum(len(self.bank_locations(bank)) for bank in self.model.banks) >> 10

    # The frame

    @property
    @abstractmethod
    def frame_tstates(self) -> int: ...

    @abstractmethod
    def set_frame_tstates(self, tstates: int) -> None: ...

    @abstractmethod
    def set_tstates(self, tstates: int) -> None:
        """For a state that is being loaded. The devices' times do not move with it."""

    @property
    @abstractmethod
    def last_frame_tstates(self) -> int: ...

    @property
    def is_synced(self) -> bool:
        """Whether the last frame was a steady picture."""
        return True

    @property
    def palette(self) -> Array:
        """The last whole frame's."""
        return PALETTE

    @abstractmethod
    def picture(self) -> Array:
        """The last whole frame, as indices in `palette`."""

    @abstractmethod
    def sound(self) -> Array:
        """The last whole frame's samples."""

    def _mixed_sound(self) -> Array:
        sound = synthesiser(self.options.sample_rate, self.options.stereo)
        self.library.call("make_sound", self.z, sound)
        return samples_of(sound, sound.sample_count).copy()

    def last_frame(self) -> Frame:
        tstates = self.last_frame_tstates
        return Frame(self.picture(), self.sound(), tstates, self.is_synced, self.palette)

    @abstractmethod
    def cells(self, font: Font) -> Cells:
        """The character cells that a viewer sees."""

    def forget_frames(self) -> None:  # noqa: B027
        """Make it as if the machine had long looked and sounded as it does now."""

    # Snapshots

    def capture(self, snapshot: Snapshot) -> None:
        """Fill in the memory and the board's own ports."""
        snapshot.banks = {bank: bytes(self.bank(bank)) for bank in self.model.banks}

    def restore(self, snapshot: Snapshot) -> None:
        """Take those, at power-on."""
        for number, data in snapshot.banks.items():
            self.bank(number)[:] = np.frombuffer(data, np.uint8)
