"""Choosing a ZX81's RAM and add-ons, and how to start a ZX80's program."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from zxemu.board.board import Board
from zxemu.errors import ZxError
from zxemu.firmware.basic import Basic
from zxemu.formats.tape.contents import programs
from zxemu.launch.audition.stage import Setup, Stage, Verdict
from zxemu.launch.audition.trial import Trial
from zxemu.launch.autoload import ram_needed_k
from zxemu.models import MODELS

_SECONDS = 4
_GLANCE_SECONDS = 1  # a program that looks for RAM does so at once
_KEYS = ("ENTER", "1", "Y", "0", "S")  # what title screens wait for

_LOW_RAM, _QS_FONT = range(0x2000, 0x4000), range(0x8400, 0x8800)
_SECOND_16K, _THIRD_16K = range(0x8000, 0xC000), range(0xC000, 0x10000)
_LOW_RAM_ADDONS = ("lowram", "chr128")
_FILLED_BYTES = 32  # more than a test for RAM leaves behind
_LOWERED_RAMTOP, _RAISED_RAMTOP = 0x6000, 0xC000

_RAMTOP_IN_DIGITS = re.compile(rb"\x1d\x22\x1f\x24[\x24\x25]")  # 16388 or 16389
# A WRX display routine has LD I,A and LD R,A. LD HL,2000 or LD DE,2000 says where its pixels are.
_WRX_IN_LOW_RAM = tuple(map(re.compile, (rb"\xed\x47", rb"\xed\x4f", rb"[\x11\x21]\x00\x20")))


class _Trial(Trial):
    """It types RUN and presses keys, since a game may not touch its RAM until it is played."""

    most_loading_seconds = 1

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.is_helped = False
        self.has_picture = False
        self.has_128_characters = False
        self._sound_writes = self.listen(0x0F, 0x8F)
        self._colour_accesses = self.listen(0x7FEF, 0xFFFF, to_reads=True)
        self._memory_at_start = board.read(np.arange(0x10000))

    def play(self, seconds: int, needs_run: bool) -> None:
        self.run(1)
        if self.has_ended and needs_run:
            self.has_ended, self.is_helped = False, True
            with suppress(ZxError):
                Basic(self.board).enter("RUN", timeout=seconds)
        if not (self.fault or self.has_ended) and (seconds > 1 or self.is_helped):
            self.run(max(seconds - 1, 1))

    def filled_bytes(self, area: range) -> int:
        now = self.board.read(np.arange(area.start, area.stop))
        return int(np.count_nonzero(now != self._memory_at_start[area.start : area.stop]))

    def fills(self, area: range) -> bool:
        return self.filled_bytes(area) >= _FILLED_BYTES

    @property
    def luxuries(self) -> list[str]:
        """The add-ons that it asks for, but can run without."""
        asked = {"zonx": len(set(self._sound_writes)) > 2, "chroma": self._colour_accesses}
        return [name for name, is_asked in asked.items() if is_asked]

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
            self._tap(_KEYS[(looks - 3) % len(_KEYS)])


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
        setup, trouble = first.loaded(clears_variables=True), trial.fault or "shows no picture"
        if (rival := _try(stage, setup)) and rival.runs:
            return Verdict(setup, f"it {trouble} after GO TO 1, and runs after RUN")
    return Verdict(first)


def _choose_hardware(stage: Stage, first: Setup) -> Verdict:
    if not (fitted := _fit(stage, first)):
        return Verdict(first)
    setup, trial = fitted
    for start in _other_ramtops(stage, first) if trial.fault else ():
        fitted, is_lowered = _fit(stage, start), start.manner.ramtop == _LOWERED_RAMTOP
        if fitted and (fitted[1].runs or (is_lowered and not fitted[1].fault)):
            setup, trial = fitted
            break
    if stage.prefers_music or setup != first:
        setup = _with_addons(stage, setup, *trial.luxuries)
    reason = f"a trial shows that it uses {_extras(setup, first)}" if setup != first else ""
    if not trial.fault or trial.is_helped:
        return Verdict(setup, reason)
    cure = "It may need more RAM, an add-on, or another program to be loaded before it."
    return Verdict(setup, reason, f"In a trial it {trial.fault}. {cure}")


def _fit(stage: Stage, bare: Setup) -> tuple[Setup, _Trial] | None:
    """Give it all the RAM that there can be, and then just what it wrote to."""
    largest = _with_addons(stage, _with_ram(stage, bare, 48), "lowram")
    survey = _try(stage, largest)
    if not survey or largest == bare:
        return (bare, survey) if survey else None
    setup = _with_what_it_fills(stage, bare, survey)
    is_modest = setup == bare and not survey.fault and not survey.fills(_THIRD_16K)
    trial = _try(stage, setup, _GLANCE_SECONDS if is_modest else _SECONDS)
    if not trial:
        return None
    if is_modest and not trial.fault:
        return bare, survey
    if trial.fault and setup != bare and (plain := _try(stage, bare)) and plain.runs:
        return bare, plain
    # Up to 32K the top quarter is an echo, which a program that runs may be writing through.
    if not trial.runs and not survey.fault and survey.fills(_THIRD_16K):
        return _with_ram(stage, setup, 48), survey
    if trial.fault and survey.runs:  # it looks for RAM, and has not filled any yet
        for larger in (_with_addons(stage, setup, "lowram"), _with_ram(stage, setup, 32), largest):
            if (rival := _try(stage, larger)) and rival.runs:
                return larger, rival
    return setup, trial


def _with_what_it_fills(stage: Stage, setup: Setup, survey: _Trial) -> Setup:
    program = programs(stage.tape)[0].program
    if survey.fills(_LOW_RAM) or all(sign.search(program) for sign in _WRX_IN_LOW_RAM):
        setup = _with_addons(stage, setup, "chr128" if survey.has_128_characters else "lowram")
    if survey.board.ram_k <= 16 or not survey.fills(_SECOND_16K):
        return setup
    is_font = survey.filled_bytes(_SECOND_16K) == survey.filled_bytes(_QS_FONT)
    if is_font and (setup.ram_k or 0) <= 16:
        return _with_addons(stage, setup, "qs-chars")
    return _with_ram(stage, setup, 32)


def _other_ramtops(stage: Stage, first: Setup) -> Iterator[Setup]:
    """Instructions on the inlay often began with a POKE to RAMTOP, and NEW."""
    if (first.ram_k or 0) >= 16 and _RAMTOP_IN_DIGITS.search(programs(stage.tape)[0].program):
        yield first.loaded(ramtop=_LOWERED_RAMTOP)
    if ((larger := _with_ram(stage, first, 32)).ram_k or 0) >= 32:
        yield larger.loaded(ramtop=_RAISED_RAMTOP)


def _with_addons(stage: Stage, setup: Setup, *names: str) -> Setup:
    has_low_ram = any(name in _LOW_RAM_ADDONS for name in setup.addons)
    present = (*setup.addons, *(_LOW_RAM_ADDONS if has_low_ram else ()))
    added = [name for name in names if stage.may_add_addons and name not in present]
    return replace(setup, addons=(*setup.addons, *added))


def _with_ram(stage: Stage, setup: Setup, ram_k: int) -> Setup:
    can_grow = stage.may_change_ram and ram_k in MODELS[setup.model].ram_sizes_k
    return replace(setup, ram_k=max(ram_k, setup.ram_k or 0)) if can_grow else setup


def _extras(setup: Setup, first: Setup) -> str:
    extras = [f"{setup.ram_k}K of RAM"] * (setup.ram_k != first.ram_k)
    extras += [f"the {name} add-on" for name in setup.addons if name not in first.addons]
    extras += [f"RAMTOP at {setup.manner.ramtop}"] * bool(setup.manner.ramtop)
    return " and ".join(filter(None, (", ".join(extras[:-1]), extras[-1])))
