"""`zxemu.Machine`: one emulated computer. The window, tests and benchmarks all drive this."""

from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from zxemu.arguments import file_name, one_of, seconds_as_tstates, some_text, whole_number
from zxemu.board import running as runner
from zxemu.board.board import Hardware
from zxemu.board.options import Options
from zxemu.board.registers import Registers
from zxemu.board.spectrum import SpectrumHardware
from zxemu.board.zx8x import Zx8xHardware
from zxemu.errors import UsageError
from zxemu.files import FilePath
from zxemu.firmware.key_readers import key_reader
from zxemu.firmware.keys import Chord, Layout, layout
from zxemu.firmware.traps import TapeTraps
from zxemu.firmware.typist import Typist
from zxemu.launch import snapshots
from zxemu.machine import calling, waiting
from zxemu.machine import joystick as joysticks
from zxemu.machine.memory import Memory
from zxemu.machine.printer import Printer
from zxemu.machine.screen import PALETTE, Screen
from zxemu.machine.tape import TapeDeck
from zxemu.media import load_roms
from zxemu.models import Model, find_model
from zxemu.symbols import Address, Symbols

if TYPE_CHECKING:
    from zxemu.debug import Breakpoint, Debugger, HostPort
    from zxemu.debug.monitor import Monitor
    from zxemu.firmware.basic import Basic

_ZX81_ROM_BYTES = 0x2000


@dataclass(frozen=True, eq=False)
class Frame:
    image: NDArray[np.uint8]  # indices into `Machine.palette`, border included
    audio: NDArray[np.int16]  # at `Machine.sample_rate`; two columns in stereo
    tstates: int  # how long it lasted
    synced: bool = True  # false while a ZX80 or ZX81 shows no steady picture


class Machine:
    """A computer at power-on. docs/python.md describes the options."""

    palette = PALETTE

    def __init__(
        self,
        model: str = "48k",
        *,
        ram: int | None = None,
        rom: FilePath | bytes | None = None,
        late_timing: bool = False,
        issue2: bool = False,
        refresh_hz: int | None = None,
        joystick: str | None = None,
        printer: bool | None = None,
        sample_rate: int = 44_100,
        stereo: bool = False,
        fast_load: bool = True,
    ) -> None:
        spec = find_model(model)
        options = Options(
            ram_k=spec.ram_k if ram is None else whole_number(ram, "ram"),
            late_timing=bool(late_timing),
            issue2=bool(issue2),
            refresh_hz=refresh_hz,
            printer=spec.takes_printer if printer is None else bool(printer),
            sample_rate=whole_number(sample_rate, "sample_rate"),
            stereo=bool(stereo),
        )
        options.check(spec)
        if not isinstance(rom, bytes | bytearray | memoryview | None):
            rom = file_name(rom)
        self._build(spec, load_roms(spec, rom), options)
        self.joystick_kind = joysticks.kinds_for(spec)[0] if joystick is None else joystick
        self.fast_load = fast_load

    def _build(self, spec: Model, rom: bytes, options: Options) -> None:
        if spec.name == "zx80" and len(rom) == _ZX81_ROM_BYTES:
            spec = replace(spec, dialect="zx81")
        family = SpectrumHardware if spec.family.name == "spectrum" else Zx8xHardware
        self._spec = spec
        self._hardware: Hardware[Any] = family(spec, rom, options)
        self._paper = bytearray()
        self._after_frame: Callable[[Machine], None] | None = None
        self._monitor: Monitor | None = None
        self.symbols = Symbols()
        self.tape = TapeDeck(self._hardware)
        self.model_reason = "it was asked for"
        self.load_notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<zxemu.Machine {self.model} at {self.tstates} T>"

    # What it is

    @property
    def model(self) -> str:
        return self._spec.name

    @property
    def clock_hz(self) -> int:
        return self._spec.clock_hz

    @property
    def sample_rate(self) -> int:
        return self._hardware.options.sample_rate

    @property
    def fast_load(self) -> bool:
        """Whether the ROM's tape routines are stood in for, rather than given real pulses."""
        return self._fast_load

    @fast_load.setter
    def fast_load(self, fast: bool) -> None:
        self._fast_load = bool(fast)
        self._traps().arm()

    # Its parts

    @property
    def cpu(self) -> Registers:
        return Registers(self._hardware.z)

    @property
    def memory(self) -> Memory:
        return Memory(self._hardware)

    @property
    def screen(self) -> Screen:
        return Screen(self._hardware)

    @property
    def printer(self) -> Printer:
        return Printer(self._hardware, self._paper)

    @property
    def basic(self) -> "Basic":
        from zxemu.firmware.basic import Basic

        return Basic(self)

    # Debugging. None of this passes to a fork or a pickle.

    @property
    def debug(self) -> "Debugger":
        from zxemu.debug import Debugger

        return Debugger(self)

    def hook(
        self, address: Address, callback: Callable[["Machine"], object], *, replace: bool = False
    ) -> "Breakpoint":
        """Call `callback(zx)` before each run of an instruction. With `replace`, then do a RET."""
        return self.debug._hook(address, callback, replace)

    def open_host_port(self) -> "HostPort":
        """Let the guest print to the host with OUT 199, and exit with OUT 207."""
        return self.debug._open_host_port()

    # Time

    @property
    def tstates(self) -> int:
        """Since power-on."""
        return int(self._hardware.z.epoch + self._hardware.z.t)

    @property
    def frame_count(self) -> int:
        return int(self._hardware.z.frame_count)

    @property
    def frame_tstates(self) -> int:
        """The position in the frame. Setting it leaves `tstates` as it is."""
        return self._hardware.frame_tstates

    @frame_tstates.setter
    def frame_tstates(self, tstates: int) -> None:
        self._hardware.set_frame_tstates(tstates)

    def run(
        self, frames: int | None = None, *, seconds: float | None = None, tstates: int | None = None
    ) -> None:
        """Run to the first instruction boundary at or after the end. Frames end with a frame."""
        if [frames, seconds, tstates].count(None) != 2:
            raise UsageError("run needs one of frames=, seconds= and tstates=.")
        if frames is not None:
            runner.run(self, frame_deadline=self.frame_count + whole_number(frames, "frames"))
        elif seconds is not None:
            runner.run(self, self.tstates + seconds_as_tstates(seconds, "seconds", self.clock_hz))
        else:
            runner.run(self, self.tstates + whole_number(tstates, "tstates"))

    def step(self) -> int:
        """Run one instruction, or one response to an interrupt. Returns its T-states."""
        start = self.tstates
        runner.run(self, start + 1)
        return self.tstates - start

    def run_until(
        self,
        condition: Callable[..., object] | None = None,
        *,
        text: waiting.Text | None = None,
        pc: Address | None = None,
        timeout: float = 60,
    ) -> None:
        """Run until the condition is true, the text is on screen, or PC next comes to `pc`.

        The condition and the text are looked at now and after every frame. Raises `Timeout`.
        """
        address = None if pc is None else self.symbols.address(pc)
        waiting.run_until(self, condition, text, address, timeout)

    def frames(self, n: int) -> Iterator[Frame]:
        """Run n frames, yielding each one's picture and sound."""
        for _ in range(whole_number(n, "The number of frames")):
            runner.run(self, frame_deadline=self._hardware.z.frame_count + 1)
            yield self._last_frame()

    def call(self, address: Address, timeout: float = 60, **registers: int | str) -> int:
        """Call a routine with these registers, run to its return, and return the T-states spent.

        An interrupt that comes during the routine is taken and counted: `iff1=0` keeps them out.
        Raises `Crash` if it resets the machine or meets an error, and `Timeout`.
        """
        values = {name: self.symbols.value(value) for name, value in registers.items()}
        return calling.call(self, self.symbols.address(address), timeout, values)

    def reset(self) -> None:
        self._hardware.reset()

    def nmi(self) -> None:
        self._hardware.z.nmi_pending = 1

    # Keys and joysticks

    def press(self, *keys: str, frames: int | None = None) -> None:
        """Hold the keys as one chord, release them, and run until the ROM could take another."""
        frames = None if frames is None else whole_number(frames, "frames")
        chord, typist = self._layout.keys_named(*keys), Typist(self._hardware)
        if frames is None and self.tstates == self.cpu.pc == 0:  # no ROM hears a key as it boots
            self._run_frames_of(typist.wait_until_wanted())
        self._run_frames_of(typist.press(chord, frames))

    def key_down(self, *keys: str) -> None:
        self._hardware.z.keys |= self._layout.matrix(self._layout.keys_named(*keys))

    def key_up(self, *keys: str) -> None:
        self._hardware.z.keys &= ~self._layout.matrix(self._layout.keys_named(*keys))

    def release_keys(self) -> None:
        self._hardware.z.keys[:] = 0

    def type(self, text: str) -> None:
        """Type characters, each when the ROM or the program is ready for it. "\\n" is ENTER."""
        self._run_frames_of(self.typing(text))

    def typing(self, text: str) -> Iterator[None]:
        """`type` for a caller that runs the frames itself: run one after each item."""
        characters = some_text(text, "What is typed").replace("\r\n", "\n").replace("\r", "\n")
        chords = [chord for each in characters for chord in self._layout.chords_typing(each)]
        return Typist(self._hardware).type(chords)

    def chord_for(self, character_or_key: str) -> Chord:
        """The keys that type a character on this model, or that a name like LEFT stands for."""
        return self._layout.chord_for(some_text(character_or_key, "A character"))

    @property
    def ready_for_key(self) -> bool:
        """Between frames: whether the ROM or the program would take a key that is pressed now."""
        return key_reader(self._hardware).is_ready

    def joystick(self, n: int = 1) -> joysticks.Joystick:
        return joysticks.Joystick(self._hardware, self._joystick_kind, n)

    @property
    def joystick_kind(self) -> str:
        """The interface that the sticks are plugged into: kempston, sinclair, cursor or timex."""
        return self._joystick_kind

    @joystick_kind.setter
    def joystick_kind(self, kind: str) -> None:
        kinds = joysticks.kinds_for(self._spec)
        self._joystick_kind = one_of(str(kind).lower(), f"A {self._spec.title}'s joystick", kinds)
        joysticks.connect(self._hardware, self._joystick_kind)

    # Files and copies

    def load(self, file: FilePath, *, autorun: bool = True) -> None:
        """Load as `zxemu.open` does. For a tape or a listing, the machine is reset first."""
        from zxemu.machine import opening

        opening.load(self, file, autorun)

    def save(self, file: FilePath, *, z80_version: int = 3) -> None:
        """Save a snapshot, or the BASIC program as a tape, by the file's extension."""
        from zxemu.machine import opening

        opening.save(self, file, z80_version)

    def fork(self) -> Self:
        """An independent, exact copy."""
        twin = object.__new__(self.__class__)
        vars(twin).update(vars(self))
        twin._hardware, twin._paper = self._hardware.fork(), self._paper.copy()
        twin.tape, twin._after_frame = self.tape._fork(twin._hardware), None
        twin.symbols, twin._monitor = Symbols(self.symbols), None
        return twin

    __copy__ = fork

    def __deepcopy__(self, _memo: object) -> Self:
        return self.fork()

    def __getstate__(self) -> dict[str, Any]:
        hardware = self._hardware
        return {
            "rom": hardware.rom,
            "options": asdict(hardware.options),
            "snapshot": snapshots.capture(self),
            "saved": self.tape.saved,
            "symbols": dict(self.symbols),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._build(find_model(state["snapshot"].model), state["rom"], Options(**state["options"]))
        self.joystick_kind, self.fast_load = joysticks.kinds_for(self._spec)[0], True
        snapshots.restore(self, state["snapshot"], "The pickle")
        self.tape.saved, self.symbols = state["saved"], Symbols(state["symbols"])

    # For the other parts of zxemu

    @property
    def _layout(self) -> Layout:
        return layout(self._spec.dialect)

    def _traps(self) -> TapeTraps:
        return TapeTraps(self._hardware, self.tape, self._fast_load)

    def _last_frame(self) -> Frame:
        hardware = self._hardware
        tstates = hardware.z.last_frame_tstates
        return Frame(hardware.picture(), hardware.sound(), tstates, hardware.is_synced)

    def _run_frames_of(self, steps: Iterable[None]) -> None:
        try:
            for _ in steps:
                runner.run(self, frame_deadline=self.frame_count + 1)
        finally:  # after a breakpoint, let the keys go now rather than when it is collected
            if isinstance(steps, Generator):
                steps.close()

    def _run_to(self, addresses: Iterable[int], timeout_seconds: float) -> int | None:
        """Run until PC next comes to one of the addresses, and return it; None at the timeout."""
        deadline = self.tstates + seconds_as_tstates(timeout_seconds, "timeout", self.clock_hz)
        return self.cpu.pc if runner.run(self, deadline, addresses=addresses) else None

    def _at_power_on(self) -> Self:
        """A new machine that is built like this one."""
        twin = object.__new__(self.__class__)
        twin._build(self._spec, self._hardware.rom, self._hardware.options)
        twin.joystick_kind, twin.fast_load = self.joystick_kind, self.fast_load
        return twin

    def _become(self, other: "Machine") -> None:
        """Take another's state, in place, so that the parts that callers hold stay valid."""
        record = self._hardware.z
        record.buffer[:] = other._hardware.z.buffer
        vars(self._hardware).update(vars(other._hardware), z=record)
        self._paper[:] = other._paper
        self._joystick_kind, self._fast_load = other.joystick_kind, other.fast_load
        self.tape._take_tape_of(other.tape)
