"""The machine in the window, its past, and changing it for another."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import zxemu
from zxemu.board.frame import Frame
from zxemu.debug.breakpoints import Break
from zxemu.errors import OutOfStep, UsageError, ZxError
from zxemu.machine.machine import Machine, board_of
from zxemu.models import MODELS, Model
from zxemu.player.messages import Messages
from zxemu.player.session import slots
from zxemu.player.session.cards import Cards
from zxemu.player.session.disks import Disks
from zxemu.player.session.game import Game
from zxemu.player.session.hardware import Hardware
from zxemu.player.session.hints import RunHint
from zxemu.player.session.history import History
from zxemu.player.session.keepsakes import Keepsakes
from zxemu.player.session.opener import Opened, Opening, preview
from zxemu.player.session.playback import Playback, stop_replay
from zxemu.player.session.remembered import note_opened
from zxemu.player.session.save_folder import SaveFolder
from zxemu.player.session.source import Source
from zxemu.player.settings import Settings


class Session:
    def __init__(
        self,
        machine: Machine,
        title: str,
        open_options: dict[str, Any],
        settings: Settings,
        messages: Messages,
        source: Source | None = None,
    ) -> None:
        self.first_title = Path(title).stem
        self.folder = SaveFolder(settings.save_folder)
        self.history: History[Game] = History()
        self.opening: Opening | None = None
        self.keepsakes = Keepsakes(self.folder, messages)
        self._open_options = open_options
        self._file_options = open_options | {"prefer_music": True}
        self._settings = settings
        self._messages = messages
        self._rewound_to: Game | None = None
        # A copy of the machine does not inherit the recorder.
        recorder = board_of(machine).outside.saves.recorder
        self._save_to = recorder.file if recorder else None
        self.first_source = source
        self.on_machine: Callable[[Machine], None] = lambda _: None
        self.needs_program_chosen = False  # from a disk that does not start by itself
        self._cards = Cards(self.folder, messages)
        self.game = self._new_game(machine, self.first_title, source)
        self.disks = Disks(self.game, self.folder, messages)
        self.playback = Playback(self.game, messages)
        self._begin(self.game)
        self._introduce()

    @property
    def machine(self) -> Machine:
        return self.game.machine

    @property
    def model(self) -> Model:
        return board_of(self.machine).model

    @property
    def is_disk_busy(self) -> bool:
        return bool(self.game.sleeve) and self.machine.disk.busy

    def run_frame(self) -> Frame:
        if self._rewound_to:
            self._rewound_to = None
            self.history.resume()
        if self.history.wants_point:
            self.history.add(self.game.fork())
        frame = self._next_frame()
        self.history.now_seconds += frame.tstates / self.machine.clock_hz
        if frame.synced or not self._settings.steady_picture:
            self.game.earlier = self.game.image, self.game.palette
            self.game.image, self.game.palette = frame.image, frame.palette
        for recorder in self.keepsakes.recorders.values():
            recorder.add(frame)
        self.disks.after_frame()
        self._cards.after_frame(self.game)
        self.playback.after_frame()
        if hint := self._run_hint.after_frame(self.machine):
            self._messages.hint(hint)
        return frame

    def _next_frame(self) -> Frame:
        try:
            return next(self.machine.frames(1))
        except OutOfStep as error:
            self.playback.give_up(error)
            return self._next_frame()
        except ZxError as error:
            if not self._save_to or isinstance(error, Break):
                raise
            self._messages.trouble(f"{error} Each SAVE still goes to a file of its own.")
            self._save_to = None
            self.machine.tape.record_to(None)
            return self._next_frame()

    def show_still(self) -> None:
        """Show a Spectrum's screen as it is in memory. A ZX80 or ZX81 has none unless it runs."""
        if self.model.is_spectrum:
            copy = self.machine.fork()
            stop_replay(copy)
            copy.cpu.halted, copy.cpu.iff1 = True, False
            *_, frame = copy.frames(2)  # the first is partly drawn already
            self.game.image, self.game.palette, self.game.earlier = frame.image, frame.palette, None

    def rewind(self, seconds: float) -> None:
        past = self.history.go_back(seconds)
        if past and past is not self._rewound_to:
            self._go_back_to(past.fork())
            self._rewound_to = past

    def start(self, machine: Machine, title: str, source: Source | None = None) -> None:
        """Run another machine. Rewinding brings the old one back."""
        self._keep_writes()
        self._begin(self._new_game(machine, title, source))

    def _new_game(self, machine: Machine, title: str, source: Source | None) -> Game:
        source = source or Source()
        machine = self._cards.with_kept_files(machine, title, source)
        frame = preview(machine)
        return Game(machine, title, source, machine.joystick_kind, frame.image, frame.palette)

    def _keep_writes(self) -> None:
        self.disks.keep()
        self._cards.keep(self.game)

    def _begin(self, game: Game) -> None:
        self._take(game)
        self._run_hint = RunHint(game.machine)
        self._messages.forget("hint")
        self.playback.introduce()
        options = game.source.options
        is_opened = bool(game.source.file and game.machine.disk.file)
        self.disks.adopt(is_newly_opened=is_opened)
        is_left_to_start = options.get("autorun", True) and not options.get("program")
        self.needs_program_chosen = is_opened and is_left_to_start and self.disks.has_choice

    def reset(self) -> None:
        self._keep_writes()
        self.machine.reset()

    def start_disk(self, program: str | None = None) -> None:
        self.needs_program_chosen = program is None and self.disks.has_choice
        self._messages.forget("news")
        remarks = self.disks.start(program)
        for remark in () if self.needs_program_chosen else remarks:
            self._messages.report(remark)

    def open(self, file: str | Path) -> None:
        def make() -> Opened:
            source = Source.find(file, self._file_options)
            return source.open(partial(zxemu.open, source.file or file)), source

        self.opening = Opening(Path(file).stem, make)

    def restart(self, hardware: Hardware | None) -> None:
        """Load the game again. If that works, `hardware` is remembered for it; None forgets."""
        old = self.game.source
        is_same_model = hardware and hardware.model == self.model.name
        options = old.options if is_same_model else self._file_options  # --rom suits one model
        chosen = hardware.as_options() if hardware else None

        def make() -> Opened:
            assert old.file
            source = replace(old, options=options | (chosen or {}))
            machine = zxemu.open(old.file, **source.options)
            try:
                source.remember("hardware", chosen)
            except ZxError as error:
                machine.load_notes += (str(error),)
            return machine, source

        self.opening = Opening(self.game.title, make)

    def switch_on(self, hardware: Hardware) -> None:
        def make() -> Opened:
            fitted: dict[str, Any] = {"ram": hardware.ram, "addons": hardware.addons}
            return Machine(hardware.model, **fitted, **self._open_options), Source()

        self.opening = Opening(MODELS[hardware.model].title, make)

    def finish_opening(self) -> bool:
        """Start the machine that was being opened, if it is ready. Raises if it failed."""
        if not self.opening or not self.opening.outcome.done():
            return False
        opening, self.opening = self.opening, None
        machine, source = opening.outcome.result()
        self.start(machine, opening.title, source)
        for note in machine.load_notes:
            self._messages.report(note)
        self._messages.say(f"Started {self.caption}")
        self._introduce()
        return True

    def _introduce(self) -> None:
        source = self.game.source
        if source.program and source.program.keys:
            self._messages.hint(f"Keys: {source.program.keys}")
        if source.file and source.digest and not source.program:  # F6 lists those anyway
            with self._messages.catching_trouble():
                note_opened(source.file)

    @property
    def caption(self) -> str:
        title, model = self.game.title, self.model.title
        return model if title in ("", model) else f"{title} on the {model}"

    def _go_back_to(self, game: Game) -> None:
        if not self.disks.is_saving:  # half a save, which is being undone, must not spoil the copy
            self.disks.keep()
        self._take(game)

    def _take(self, game: Game) -> None:
        if self.keepsakes.recorders and game.machine.model != self.machine.model:
            self.keepsakes.stop_recording()  # another model has another clock
        self.game = game
        self.keepsakes.title = game.title
        self.keepsakes.follow(game.machine)
        self.disks.follow(game)
        self.playback.follow(game)
        self.on_machine(game.machine)
        game.machine.tape.on_save = self.keepsakes.keep_save
        with suppress(UsageError):  # a .tap cannot take what a ZX80 saves
            game.machine.tape.record_to(self._save_to)

    def slot_file(self, slot: int) -> Path:
        return slots.slot_file(self.folder, self.game, slot)

    def save_slot(self, slot: int) -> None:
        self.machine.save(self.slot_file(slot))
        verb = "Quick saved" if slot == slots.QUICK_SLOT else "Saved"
        self._messages.say(f"{verb} to {self.slot_file(slot)}")

    def load_slot(self, slot: int) -> bool:
        name = "quick save" if slot == slots.QUICK_SLOT else f"save {slot}"
        if not self.slot_file(slot).exists():
            self._messages.say(f"There is no {name} of {self.caption} yet")
            return False
        self._go_back_to(slots.restored(self.game, self.slot_file(slot)))
        self.disks.adopt(is_newly_opened=False)
        self._messages.say(f"Loaded {name}")
        return True

    def close(self) -> None:
        self._keep_writes()
        self.keepsakes.close()
        self.machine.tape.on_save = None
