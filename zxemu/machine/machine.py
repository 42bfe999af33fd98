"""`zxemu.Machine`: one emulated computer. The window, tests and benchmarks all drive this."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from zxemu import launch
from zxemu import machine as parts
from zxemu.arguments import (
    file_name,
    names,
    seconds_as_tstates,
    some_bytes,
    some_text,
    whole_number,
)
from zxemu.board.assembly import plugged_addons
from zxemu.board.banking import is_next, paged_bank, slot_bytes
from zxemu.board.board import Board
from zxemu.board.devices.joysticks import Joysticks
from zxemu.board.frame import PALETTE, Frame
from zxemu.board.memory import Bytes
from zxemu.board.options import Options
from zxemu.board.registers import Registers
from zxemu.board.user_ports import PortHandle, Reader, Writer
from zxemu.errors import UsageError
from zxemu.files import FileOrBytes, FilePath
from zxemu.firmware.basic import Basic
from zxemu.firmware.keys import Chord, Layout, layout
from zxemu.firmware.known import power_on
from zxemu.firmware.traps import TapeTraps
from zxemu.firmware.typist import Typist, key_reader, run_frames_of
from zxemu.launch import snapshots
from zxemu.machine import c_functions, calling, waiting
from zxemu.machine.tape import TapeDeck
from zxemu.media import load_roms
from zxemu.media.roms import is_own_rom
from zxemu.models import NEXT, find_model
from zxemu.symbols import Address, Symbols

if TYPE_CHECKING:
    from zxemu.debug import Breakpoint, Debugger, HostPort
    from zxemu.debug.monitor import Monitor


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
        addons: Iterable[str] = (),
        translate: bool | None = None,
        card: FilePath | None = None,
    ) -> None:
        spec = find_model(model)
        if not isinstance(rom, bytes | bytearray | memoryview | None):
            rom = file_name(rom)
        options = Options(
            ram_k=spec.ram_k if ram is None else whole_number(ram, "ram"),
            late_timing=bool(late_timing),
            issue2=bool(issue2),
            refresh_hz=refresh_hz,
            printer=None if printer is None else bool(printer),
            joystick=joystick,
            sample_rate=whole_number(sample_rate, "sample_rate"),
            stereo=bool(stereo),
            addons=names(addons, "addons"),
            has_own_rom=is_own_rom(rom),
            translate=None if translate is None else bool(translate),
            rom_folder=rom if isinstance(rom, str) and not is_own_rom(rom) else None,
        )
        options.check(spec)
        self._hold(power_on(spec, load_roms(spec, rom, options.addons), options))
        self.fast_load = fast_load
        if card is not None:
            self.card.add(card)

    def _hold(self, board: Board) -> None:
        self._board = board
        self.symbols = _following(board, Symbols())
        self.tape = TapeDeck(board)
        self.model_reason = "it was asked for"
        self.load_notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<zxemu.Machine {self.model} at {self.tstates} T>"

    def _repr_png_(self) -> bytes:
        """How Jupyter shows it."""
        return self.screen.png()

    # What it is

    @property
    def model(self) -> str:
        return self._board.model.name

    @property
    def clock_hz(self) -> int:
        return self._board.model.clock_hz

    @property
    def sample_rate(self) -> int:
        return self._board.options.sample_rate

    @property
    def fast_load(self) -> bool:
        """Whether the ROM's tape routines are stood in for, rather than given real pulses."""
        return self._board.device(TapeTraps).is_fast

    @fast_load.setter
    def fast_load(self, fast: bool) -> None:
        self._board.device(TapeTraps).set_fast(bool(fast))

    @property
    def addons(self) -> tuple[str, ...]:
        """The names of those that are plugged in."""
        return plugged_addons(self._board)

    # Its parts

    @property
    def cpu(self) -> Registers:
        return self._board.cpu

    @property
    def memory(self) -> Bytes:
        """The 64K that the CPU sees. It takes no time, and like the CPU it cannot change ROM."""
        return parts.Memory(self._board, self.symbols)

    @property
    def banks(self) -> "parts.Banks":
        return parts.Banks(self._board)

    @property
    def pages(self) -> "parts.Pages":
        return parts.Pages(self._board)

    @property
    def paging(self) -> "parts.Paging":
        return (parts.NextPaging if is_next(self._board) else parts.Paging)(self._board)

    @property
    def ay(self) -> "parts.SoundChip":
        return parts.SoundChip(self._board)

    @property
    def nextregs(self) -> "parts.NextRegisters":
        return parts.NextRegisters(self._board)

    @property
    def disk(self) -> "parts.Drive":
        return parts.Drive(self._board)

    @property
    def card(self) -> "parts.Card":
        return parts.Card(self._board)

    @property
    def mouse(self) -> "parts.Mouse":
        return parts.Mouse(self._board)

    @property
    def screen(self) -> "parts.Screen":
        return parts.Screen(self._board, self.symbols)

    @property
    def printer(self) -> "parts.Printer":
        return parts.Printer(self._board)

    @property
    def replay(self) -> "parts.Replay | None":
        """The RZX recording that it is playing, or has played to the end."""
        return parts.Replay(self._board) if "replay" in self._board.devices else None

    @property
    def basic(self) -> Basic:
        return Basic(self._board)

    # Debugging and the user's own devices. None of this passes to a fork or a pickle.

    @property
    def debug(self) -> "Debugger":
        from zxemu.debug import Debugger

        return Debugger(monitor_of(self))

    def hook(
        self,
        address: Address,
        callback: Callable[["Machine"], object],
        *,
        replace: bool = False,
        bank: int | None = None,
    ) -> "Breakpoint":
        """Call `callback(zx)` before each run of an instruction. With `replace`, then do a RET."""
        from zxemu.debug.debugger import add_hook

        return add_hook(monitor_of(self), address, callback, replace, bank)

    def on_port(
        self,
        port: Address,
        mask: int | None = None,
        *,
        read: Reader | None = None,
        write: Writer | None = None,
    ) -> PortHandle:
        """Be a device. `read(port)` gives a byte or None, and `write(port, value)` is told."""
        return self._board.user_ports.add(self.symbols.address(port), mask, read, write)

    def open_host_port(self) -> "HostPort":
        """Let the guest print to the host with OUT 199, and exit with OUT 207."""
        return monitor_of(self).open_host_port()

    # Time

    @property
    def tstates(self) -> int:
        """Since power-on."""
        return self._board.tstates

    @property
    def frame_count(self) -> int:
        return self._board.z.frame_count

    @property
    def frame_tstates(self) -> int:
        """The position in the frame. Setting it leaves `tstates` as it is."""
        return self._board.frame_tstates

    @frame_tstates.setter
    def frame_tstates(self, tstates: int) -> None:
        self._board.set_frame_tstates(tstates)

    def run(
        self, frames: int | None = None, *, seconds: float | None = None, tstates: int | None = None
    ) -> None:
        """Run to the first instruction boundary at or after the end. Frames end with a frame."""
        if [frames, seconds, tstates].count(None) != 2:
            raise UsageError("run needs one of frames=, seconds= and tstates=.")
        if frames is not None:
            self._board.run_frames(whole_number(frames, "frames"))
        elif seconds is not None:
            self._board.run(self.tstates + seconds_as_tstates(seconds, "seconds", self.clock_hz))
        else:
            self._board.run(self.tstates + whole_number(tstates, "tstates"))

    def step(self) -> int:
        """Run one instruction, or one response to an interrupt. Returns its T-states."""
        start = self._board.cpu_tstates
        self._board.step()
        return self._board.cpu_tstates - start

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
        places = [] if pc is None else self.symbols.all_banked(pc)
        waiting.run_until(self._board, self, condition, text, places, timeout)

    def frames(self, n: int) -> Iterator[Frame]:
        """Run n frames, yielding each one's picture and sound."""
        for _ in range(whole_number(n, "The number of frames")):
            yield self._board.next_frame()

    def call(
        self, address: Address, timeout: float = 60, *, stack: bytes = b"", **registers: int | str
    ) -> int:
        """Call a routine with these registers, run to its return, and return the T-states spent.

        `stack` lies just above the return address. A symbol's bank is paged in for the call.
        An interrupt that comes during the routine is taken and counted: `iff1=0` keeps them out.
        Raises `Crash` if it resets the machine or meets an error, and `Timeout`.
        """
        values = {name: self.symbols.value(value) for name, value in registers.items()}
        entry, pushed = self.symbols.banked(address), some_bytes(stack, "stack")
        return calling.call(self._board, self.symbols, entry, timeout, values, pushed)

    def call_c(
        self,
        function: Address,
        *arguments: c_functions.Argument,
        takes: str | None = None,
        returns: str = "int",
        convention: str = "sdcccall1",
        timeout: float = 60,
        **registers: int | str,
    ) -> c_functions.Result:
        """Call a C function, and return its result. `takes` is as "char, long"; by default, ints.

        `bytes` are passed by a pointer to a copy, and a `bytearray` is also copied back.
        """
        values = {name: self.symbols.value(value) for name, value in registers.items()}
        prototype = c_functions.Prototype(takes, returns, convention)
        return c_functions.call_c(
            self._board, self.symbols, function, arguments, prototype, timeout, values
        )

    def reset(self) -> None:
        self._board.reset()

    def nmi(self) -> None:
        """On a Next, press the Multiface's button."""
        if self._board.model.family == NEXT:
            from zxemu.machine.next_registers import press_multiface_button

            press_multiface_button(self._board)
        else:
            self._board.z.nmi_pending = 1

    # Keys and joysticks

    def press(self, *keys: str, frames: int | None = None) -> None:
        """Hold the keys as one chord, release them, and run until the ROM could take another."""
        frames = None if frames is None else whole_number(frames, "frames")
        chord, typist = self._layout.keys_named(*keys), Typist(self._board)
        if frames is None and self.tstates == self.cpu.pc == 0:  # no ROM hears a key as it boots
            run_frames_of(self._board, typist.wait_until_wanted())
        run_frames_of(self._board, typist.press(chord, frames))

    def key_down(self, *keys: str) -> None:
        self._board.z.keys |= self._layout.matrix(self._layout.keys_named(*keys))

    def key_up(self, *keys: str) -> None:
        self._board.z.keys &= ~self._layout.matrix(self._layout.keys_named(*keys))

    def release_keys(self) -> None:
        self._board.z.keys[:] = 0

    def type(self, text: str) -> None:
        """Type characters, each when the ROM or the program is ready for it. "\\n" is ENTER."""
        run_frames_of(self._board, self.typing(text))

    def typing(self, text: str) -> Iterator[None]:
        """`type` for a caller that runs the frames itself: run one after each item."""
        return Typist(self._board).type(some_text(text, "What is typed"))

    def chord_for(self, character_or_key: str) -> Chord:
        """The keys that type a character on this model, or that a name like LEFT stands for."""
        return self._layout.chord_for(some_text(character_or_key, "A character"))

    @property
    def ready_for_key(self) -> bool:
        """Between frames: whether the ROM or the program would take a key that is pressed now."""
        return key_reader(self._board).is_ready

    def joystick(self, n: int = 1) -> "parts.Joystick":
        return parts.Joystick(self._board, n)

    @property
    def joystick_kind(self) -> str:
        """The interface that the sticks are plugged into: kempston, sinclair, cursor or timex."""
        return self._board.device(Joysticks).kind

    @joystick_kind.setter
    def joystick_kind(self, kind: str) -> None:
        self._board.device(Joysticks).choose(kind)

    @property
    def _layout(self) -> Layout:
        return layout(self._board.model.dialect)

    # Files and copies

    def load(
        self,
        file: FileOrBytes,
        *,
        autorun: bool = True,
        usr0: bool = False,
        name: str | None = None,
        address: int | None = None,
        program: str | None = None,
    ) -> None:
        """Load as `zxemu.open` does. For a tape, listing or code, the machine is reset first."""
        opened, path = launch.find_and_read(file, self.model, name, address)
        board, manner = self._board, launch.Manner(usr0=bool(usr0))
        remarks: tuple[str, ...] = ()
        if autorun:
            verdict = launch.choose_setup(
                board, opened, path, manner, keeps_model=True, keeps_ram=True, keeps_addons=True
            )
            manner, remarks = verdict.setup.manner, verdict.complaints
        self.load_notes = launch.load(board, opened, path, autorun, manner, program) + remarks

    def save(self, file: FilePath, *, z80_version: int = 3) -> None:
        """Save a snapshot, or the BASIC program as a tape, by the file's extension."""
        launch.save(self._board, file_name(file), z80_version)

    def record(self, *files: FilePath) -> AbstractContextManager[None]:
        """`with zx.record("play.gif", "play.wav"):` records whatever runs inside the block."""
        from zxemu.machine.recording import record

        return record(self._board, self, *files)

    def fork(self) -> Self:
        """An independent, exact copy."""
        twin, board = object.__new__(self.__class__), self._board.fork()
        symbols = _following(board, Symbols(self.symbols))
        own = {"_board": board, "tape": TapeDeck(board), "symbols": symbols}
        vars(twin).update(vars(self) | own)
        return twin

    __copy__ = fork

    def __deepcopy__(self, _memo: object) -> Self:
        return self.fork()

    def __getstate__(self) -> dict[str, Any]:
        return {
            "rom": self._board.rom,
            "options": self._board.options._asdict(),
            "snapshot": snapshots.capture(self._board),
            "saved": self.tape.saved,
            "symbols": Symbols(self.symbols),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        model = find_model(state["snapshot"].model)
        self._hold(power_on(model, state["rom"], Options(**state["options"])))
        snapshots.restore(self._board, state["snapshot"], "The pickle")
        self.tape.saved = state["saved"]
        self.symbols = _following(self._board, Symbols(state["symbols"]))


def _following(board: Board, symbols: Symbols) -> Symbols:
    return symbols.follow_paging(partial(paged_bank, board), slot_bytes(board))


def board_of(zx: Machine) -> Board:
    """The one way in, for the other parts of zxemu."""
    return zx._board  # noqa: SLF001


def monitor_of(zx: Machine) -> "Monitor":
    from zxemu.debug.monitor import Monitor

    return Monitor.watching(board_of(zx), zx)
