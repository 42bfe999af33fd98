"""Choosing among the Spectrums and Timexes, and among the ways to load on them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from zxemu.board.board import Board
from zxemu.board.devices.ay import Ay
from zxemu.board.devices.ulaplus import UlaPlus
from zxemu.core.systems.spectrum.ulaplus import SELECT_PORT
from zxemu.errors import ZxError
from zxemu.firmware.basic import Basic
from zxemu.formats.tape.contents import rom_blocks
from zxemu.launch.audition.entry_points import entry_points
from zxemu.launch.audition.stage import Setup, Stage, Verdict
from zxemu.launch.audition.trial import Trial
from zxemu.launch.autoload import first_program_block, starts_with_code
from zxemu.models import MODELS, AyPorts

_SECONDS = 5
_RIVAL_SECONDS = 10  # longer, so that a slower machine does not win by failing later
_MODELS = ("48k", "128k", "ts2068")  # between them, they run what any of the others does

_RAM_START = 0x4000
_CALL = 0xCD
_EXTRA_BANKS = (1, 3, 4, 6)  # the 128K's ROM uses bank 7 itself
_FILLED_BYTES = 1024
_MOST_TEST_SWITCHES = 32  # a program that only asks whether it has 128K needs fewer
_AY_JOYSTICKS, _AY_VOLUMES = 14, slice(8, 11)
_TUNE_CHANGES = 3
_LOOKS_PER_KEY = 3
_NAMES_ULAPLUS_PORT = re.compile(rb"\x01\x3b\xbf|48955")  # LD BC,BF3B, or the same in BASIC


class _Trial(Trial):
    def __init__(self, board: Board, stage: Stage) -> None:
        super().__init__(board)
        self.foreign_calls = 0
        self._ay_states: set[bytes] = set()
        self._foreign = _foreign_entry_points(board, stage)
        self._goals |= self._foreign
        self._banks = self.listen(0x00FD, 0x80FF) if board.ram_k < 128 else []
        self._timex_registers = self.listen(0xF5, 0xFF) if not board.find(Ay) else []
        self.ulaplus_selections = [] if board.find(UlaPlus) else self.listen(SELECT_PORT, 0xFFFF)
        self.has_shown_own_colours = False

    @property
    def plays_music(self) -> bool:
        return len(self._ay_states) >= _TUNE_CHANGES

    @property
    def fills_extra_banks(self) -> bool:
        banks = [self.board.bank(n) for n in _EXTRA_BANKS if n in self.board.model.banks]
        return sum(map(np.count_nonzero, banks)) >= _FILLED_BYTES

    @property
    def has_paged(self) -> bool:
        return bool(self._banks)

    @property
    def lacks_banks(self) -> bool:
        """It goes on paging as if that worked, and never comes to ask for a key."""
        switches = np.count_nonzero(np.diff(np.array(self._banks, int) & 7))
        return bool(switches > _MOST_TEST_SWITCHES) and not (self.has_read_keys or self.has_ended)

    @property
    def lacks_timex_joysticks(self) -> bool:
        return self._timex_registers.count(_AY_JOYSTICKS) > 1

    def runs(self) -> bool:
        """No fault is not enough, since a crash can be a quiet loop."""
        z = self.board.z
        is_alive = self.has_ended or self.has_read_keys or self.is_moving or z.iff1
        return not self.fault and bool(is_alive or self.plays_music) and not self.is_wiped()

    def type_run(self) -> None:
        with suppress(ZxError):
            Basic(self.board).enter("RUN", timeout=_SECONDS)
            self.has_ended = False
            self.run(_SECONDS)

    def _arrive(self, address: int) -> None:
        super()._arrive(address)
        if address in self._foreign:
            back = self.board.read_word(self.board.z.sp)
            call = bytes([_CALL]) + address.to_bytes(2, "little")
            self.foreign_calls += back > _RAM_START and self.board.read_bytes(back - 3, 3) == call
            self._goals.discard(address)

    def _look(self) -> None:
        super()._look()
        if self.board.z.halted and not self.board.z.iff1:
            self.fault = self.fault or "halts for good"
        if ulaplus := self.board.find(UlaPlus):
            self.has_shown_own_colours |= ulaplus.shows_own_colours
        ay = self.board.find(Ay)
        if ay and ay.state.generators.registers[_AY_VOLUMES].any():
            self._ay_states.add(bytes(ay.state.generators.registers[:_AY_JOYSTICKS]))


class _MusicTrial(_Trial):
    """A title screen may hold the music back until a key is pressed."""

    def _look(self) -> None:
        super()._look()
        if len(self.pictures) % _LOOKS_PER_KEY == 0 and not self._ay_states:
            self._tap("ENTER")


def _foreign_entry_points(board: Board, stage: Stage) -> frozenset[int]:
    """The TS2068 has the Spectrum's routines, but at other addresses."""
    if not stage.may_change_model:
        return frozenset()
    sinclair, timex = (entry_points(stage.rom(model) or b"") for model in ("48k", "ts2068"))
    return sinclair - timex if board.model.dialect == "ts2068" else timex - sinclair


def audition(stage: Stage, first: Setup) -> Verdict:
    verdict, trial = _choose_machine(stage, first)
    return _with_ulaplus(stage, verdict, trial) or verdict


def _choose_machine(stage: Stage, first: Setup) -> tuple[Verdict, _Trial | None]:
    """With the trial of what it chose, if there was one."""
    rivals = list(_rivals(stage, first))
    if musical := _with_music(stage, first, rivals):
        return musical
    trial = _try(stage, first, _SECONDS) if rivals else None
    trouble = trial and _trouble(stage, first, trial)
    if not trial or not trouble:
        return Verdict(first), trial
    seen = f"it {trouble} on the {MODELS[first.model].title}"
    if not trial.has_paged:  # then the 128K has little to offer, and may only crash more quietly
        rivals.sort(key=lambda setup: setup.model == "128k" != first.model)
    for setup in rivals:
        rival = _try(stage, setup, _RIVAL_SECONDS)
        if rival and rival.runs() and _does_better(stage, setup, rival, trial):
            return Verdict(setup, f"{seen}, and runs {_way(setup, first)}"), rival
    # NEW may be meant: a program that stays in memory ends so.
    is_sure = trial.fault or (trial.is_wiped() and trial.blocks_read < len(stage.tape.blocks))
    untried = [name for name in _MODELS if stage.may_change_model and not stage.rom(name)]
    if untried and (is_sure or trial.lacks_timex_joysticks):
        cure = f"Try --model {untried[0]}, whose ROM is not on this computer yet."
        return Verdict(first, complaint=f"In a trial {seen}. {cure}"), trial
    cure = "The tape may be damaged, or need RUN, another program or hardware that is missing."
    complaint = f"In a trial {seen}, and nothing else did better. {cure}"
    return Verdict(first, complaint=complaint if is_sure else ""), trial


def _try(stage: Stage, setup: Setup, seconds: int, kind: type[_Trial] = _Trial) -> _Trial | None:
    if board := stage.board(setup):
        trial = kind(board, stage)
        trial.run(seconds)
        return trial
    return None


def _rivals(stage: Stage, first: Setup) -> Iterator[Setup]:
    """The smallest changes come first."""
    others = [name for name in _MODELS if stage.may_change_model and name != first.model]
    for model in (first.model, *others):
        is_128k = MODELS[model].dialect == "128k"
        setups = [replace(first, model=model)]
        if is_128k and not first.manner.usr0:
            setups.append(setups[0].loaded(usr0=True))
        if starts_with_code(stage.tape):
            ways = [{"clears_below_code": True}]
            ways += [{"program_first": True}] * (first_program_block(stage.tape) is not None)
            setups += [setup.loaded(**way) for setup in setups for way in reversed(ways)]
        if is_128k or not first.manner.usr0:
            yield from (setup for setup in setups if setup != first)


def _with_music(stage: Stage, first: Setup, rivals: list[Setup]) -> tuple[Verdict, _Trial] | None:
    if not stage.prefers_music or MODELS[first.model].ay or Ay.name in first.addons:
        return None
    for setup in rivals if first.model == "48k" else ():
        if MODELS[setup.model].ay == AyPorts.SINCLAIR:
            trial = _try(stage, setup, _RIVAL_SECONDS, _MusicTrial)
            if trial and trial.runs():
                return (
                    (Verdict(setup, "it plays music there"), trial) if trial.plays_music else None
                )
    return None


def _with_ulaplus(stage: Stage, verdict: Verdict, plain: _Trial | None) -> Verdict | None:
    """A program may look for one before it sets colours, so it must be tried with one."""
    if not stage.may_add_addons or UlaPlus.name in verdict.setup.addons:
        return None
    is_named = any(_NAMES_ULAPLUS_PORT.search(block.data) for block in rom_blocks(stage.tape))
    if not (is_named or (plain and plain.ulaplus_selections)):
        return None
    setup = replace(verdict.setup, addons=(*verdict.setup.addons, UlaPlus.name))
    trial = _try(stage, setup, _SECONDS)
    if not trial:
        return None
    fault = trial.fault
    if trial.has_ended and not trial.has_shown_own_colours:  # it may have no automatic start
        trial.type_run()
    if not trial.has_shown_own_colours:
        return None
    if fault and (plain := plain or _try(stage, verdict.setup, _SECONDS)) and not plain.fault:
        return None
    reasons = filter(None, (verdict.reason, "it sets a ULAplus palette"))
    return Verdict(setup, "; ".join(reasons), verdict.complaint if fault else "")


def _trouble(stage: Stage, setup: Setup, trial: _Trial) -> str:
    if trial.fault:
        return trial.fault
    if trial.is_wiped():
        return "is wiped from memory"
    if _misses_program(stage, setup, trial):
        return "never comes to its BASIC loader"
    if trial.foreign_calls:
        return "calls another ROM's routines"
    if trial.lacks_timex_joysticks:
        return "reads Timex joysticks that are missing"
    return "pages memory that is missing" if trial.lacks_banks else ""


def _misses_program(stage: Stage, setup: Setup, trial: _Trial) -> bool:
    if not starts_with_code(stage.tape) or setup.manner.program_first or trial.board.z.deck.playing:
        return False
    block = first_program_block(stage.tape)
    return block is not None and trial.blocks_read <= block and not trial.has_read_keys


def _does_better(stage: Stage, setup: Setup, rival: _Trial, trial: _Trial) -> bool:
    """The weaker the sign of trouble, the more the rival must show."""
    lead_blocks = rival.blocks_read - trial.blocks_read
    if lead_blocks < 0 or rival.lacks_banks or _misses_program(stage, setup, rival):
        return False
    if trial.fault:
        return rival.foreign_calls <= trial.foreign_calls
    if trial.foreign_calls:
        return rival.foreign_calls < trial.foreign_calls and not _has_same_rom(rival, trial)
    if trial.lacks_timex_joysticks:
        return rival.board.model.ay == AyPorts.TIMEX and not rival.foreign_calls
    if trial.lacks_banks:
        return rival.fills_extra_banks
    is_tape_left = trial.blocks_read < len(stage.tape.blocks)
    return lead_blocks > 0 or (is_tape_left and rival.is_moving and not _has_same_rom(rival, trial))


def _has_same_rom(rival: _Trial, trial: _Trial) -> bool:
    return (rival.board.model.dialect == "ts2068") == (trial.board.model.dialect == "ts2068")


def _way(setup: Setup, first: Setup) -> str:
    manner = setup.manner
    ways = {
        f"on the {MODELS[setup.model].title}": setup.model != first.model,
        "in USR 0 mode": manner.usr0,
        "when its BASIC is loaded first": manner.program_first,
        "after CLEAR": manner.clears_below_code,
    }
    return " ".join(way for way, applies in ways.items() if applies)
