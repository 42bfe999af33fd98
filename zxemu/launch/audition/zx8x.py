"""Choosing a ZX81's RAM and add-ons, and how to start a ZX80's program."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from zxemu.board.board import Board
from zxemu.errors import ZxError
from zxemu.firmware.basic import Basic
from zxemu.firmware.keys import layout
from zxemu.formats.tape.contents import programs
from zxemu.launch.audition.stage import Setup, Stage, Verdict
from zxemu.launch.audition.trial import Trial
from zxemu.launch.autoload import ram_needed_k
from zxemu.models import MODELS

_SECONDS = 4
_KEYS = ("ENTER", "1", "Y", "0", "S")  # what title screens wait for

_LOW_RAM, _QS_FONT = range(0x2000, 0x4000), range(0x8400, 0x8800)
_SECOND_16K, _THIRD_16K = range(0x8000, 0xC000), range(0xC000, 0x10000)
_FILLED_BYTES = 32  # more than a test for RAM leaves behind
_LOWERED_RAMTOP = 0x6000


class _Trial(Trial):
    """It types RUN and presses keys, since a game may not touch its RAM until it is played."""

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.is_helped = False
        self.has_picture = False
        self.has_128_characters = False
        self._memory_at_start = board.read(np.arange(0x10000))

    def play(self, seconds: int, needs_run: bool) -> None:
        self.run(1)
        if self.has_ended and needs_run:
            self.has_ended, self.is_helped = False, True
            with suppress(ZxError):
                Basic(self.board).enter("RUN", timeout=seconds)
        if not (self.fault or self.has_ended):
            self.run(seconds - 1)

    def filled_bytes(self, area: range) -> int:
        now = self.board.read(np.arange(area.start, area.stop))
        return int(np.count_nonzero(now != self._memory_at_start[area.start : area.stop]))

    def fills(self, area: range) -> bool:
        return self.filled_bytes(area) >= _FILLED_BYTES

    @property
    def runs(self) -> bool:
        return not self.fault and (self.has_picture or self.has_ended)

    def _look(self) -> None:
        super()._look()
        board, z, looks = self.board, self.board.z, len(self.pictures)
        self.has_picture = board.is_synced
        has_rom_display = z.ix < _LOW_RAM.start  # with WRX, I points to pixels instead
        self.has_128_characters |= bool(has_rom_display and z.i & 1 and z.i << 8 in _LOW_RAM)
        if looks > 2 and board.model.dialect == "zx81" and not (self.fault or self.has_ended):
            self.is_helped = True
            z.keys[:] = layout("zx81").matrix([_KEYS[(looks - 3) % len(_KEYS)]])
            self._run_to(board.tstates + z.clock_hz // 10)
            z.keys[:] = 0


def audition(stage: Stage, first: Setup) -> Verdict:
    found = programs(stage.tape)
    if not found:
        return Verdict(first)
    if found[0].model == "zx80":
        return _choose_start(stage, first) if found[0].variables else Verdict(first)
    needed_k = ram_needed_k(MODELS[first.model], stage.tape)
    if stage.may_change_ram and needed_k and needed_k > MODELS[first.model].ram_k:
        verdict = _choose_hardware(stage, replace(first, ram_k=needed_k))
        return verdict._replace(reason=verdict.reason or f"it needs {needed_k}K of RAM")
    return _choose_hardware(stage, first)


def _try(stage: Stage, setup: Setup, seconds: int = _SECONDS) -> _Trial | None:
    if board := stage.board(setup):
        trial = _Trial(board)
        trial.play(seconds, needs_run=programs(stage.tape)[0].autostart is None)
        return trial
    return None


def _choose_start(stage: Stage, first: Setup) -> Verdict:
    """GO TO 1 keeps the variables that were saved, but they may be leftovers that do harm."""
    trial = _try(stage, first)
    if trial and not trial.runs:
        setup = first.loaded(clears_variables=True)
        if (rival := _try(stage, setup)) and rival.runs:
            return Verdict(setup, f"it {_trouble(trial)} after GO TO 1, and runs after RUN")
    return Verdict(first)


def _trouble(trial: _Trial) -> str:
    return trial.fault or "shows no picture"


def _choose_hardware(stage: Stage, first: Setup) -> Verdict:
    trial = _try(stage, first)
    if not trial:
        return Verdict(first)
    if fitted := _fit_what_it_fills(stage, first, trial):
        return Verdict(fitted, f"it keeps data in {_extras(fitted, first)}")
    if trial.runs:
        return Verdict(first)
    for setup in _rivals(stage, first):
        if (rival := _try(stage, setup)) and rival.runs:
            return Verdict(setup, f"it {_trouble(trial)} without {_extras(setup, first)}")
    if not trial.fault or trial.is_helped:
        return Verdict(first)
    cure = "It may need another program to be loaded before it, or hardware that is missing."
    return Verdict(first, complaint=f"In a trial it {trial.fault}, with more RAM too. {cure}")


def _with_low_ram(stage: Stage, setup: Setup, addon: str = "lowram") -> Setup:
    if not stage.may_add_addons or {"lowram", "chr128"} & set(setup.addons):
        return setup
    return replace(setup, addons=(*setup.addons, addon))


def _with_ram(stage: Stage, setup: Setup, ram_k: int) -> Setup:
    can_grow = stage.may_change_ram and ram_k in MODELS[setup.model].ram_sizes_k
    return replace(setup, ram_k=max(ram_k, setup.ram_k or 0)) if can_grow else setup


def _fit_what_it_fills(stage: Stage, first: Setup, plain: _Trial) -> Setup | None:
    """Give it all the RAM there can be, and see which it writes to."""
    largest = _with_low_ram(stage, _with_ram(stage, first, 48))
    survey = _try(stage, largest) if largest != first else None
    if not survey:
        return None
    setup = first
    if survey.fills(_LOW_RAM):
        setup = _with_low_ram(stage, setup, "chr128" if survey.has_128_characters else "lowram")
    if largest.ram_k != first.ram_k:
        upper_bytes = survey.filled_bytes(_SECOND_16K)
        if survey.fills(_QS_FONT) and upper_bytes == survey.filled_bytes(_QS_FONT):
            setup = replace(setup, addons=tuple(dict.fromkeys((*setup.addons, "qs-chars"))))
        elif survey.fills(_SECOND_16K):
            setup = _with_ram(stage, setup, 32)
        # With 16K, the top quarter is an echo, which a program may be writing through.
        if survey.fills(_THIRD_16K) and survey.runs and (setup != first or not plain.runs):
            setup = _with_ram(stage, setup, 48)
    return None if setup == first or (survey.fault and not plain.fault) else setup


def _rivals(stage: Stage, first: Setup) -> Iterator[Setup]:
    sizes = [first, _with_ram(stage, first, 32), _with_ram(stage, first, 48)]
    setups = [each for size in sizes for each in (size, _with_low_ram(stage, size))]
    if (first.ram_k or MODELS[first.model].ram_k) >= 16:
        setups.append(first.loaded(ramtop=_LOWERED_RAMTOP))
    yield from (setup for setup in dict.fromkeys(setups) if setup != first)


def _extras(setup: Setup, first: Setup) -> str:
    extras = [f"{setup.ram_k}K of RAM"] * (setup.ram_k != first.ram_k)
    extras += [f"the {name} add-on" for name in setup.addons if name not in first.addons]
    extras += [f"RAMTOP lowered to {setup.manner.ramtop}"] * bool(setup.manner.ramtop)
    return " and ".join(extras)
