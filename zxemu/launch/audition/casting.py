"""From what a file says and what the user asks for, to a machine and a way of loading."""

from dataclasses import replace
from pathlib import Path

from zxemu.board.assembly import plugged_addons
from zxemu.board.board import Board
from zxemu.board.options import Options
from zxemu.formats.reading import Opened
from zxemu.formats.tape.contents import Tape
from zxemu.launch.audition import spectrum, zx8x
from zxemu.launch.audition.stage import Setup, Stage, Verdict
from zxemu.launch.autoload import Manner
from zxemu.launch.choosing import choose_model, is_model_stated
from zxemu.models import MODELS, NEXT

ASKED_FOR = "it was asked for"

_USUAL_OPTIONS = Options(
    ram_k=0,
    late_timing=False,
    issue2=False,
    refresh_hz=None,
    printer=None,
    joystick=None,
    sample_rate=44_100,
    stereo=False,
    addons=(),
    has_own_rom=False,
    translate=False,  # a trial is a short run
)


def first_choice(opened: Opened, model: str | None, usr0: bool = False) -> tuple[str, str]:
    """A model and the reason for it, before any trial."""
    if model:
        return model, ASKED_FOR
    chosen, reason = choose_model(opened)
    if usr0 and MODELS[chosen].is_spectrum and MODELS[chosen].dialect != "128k":
        return "128k", "USR 0 mode needs one"
    return chosen, reason


def choose_setup(
    board: Board,
    opened: Opened,
    path: Path | None,
    manner: Manner,
    *,
    keeps_model: bool,
    keeps_ram: bool,
    keeps_addons: bool = False,
    prefers_music: bool = False,
    rom_folder: Path | None = None,
) -> Verdict:
    """`board` is the first choice. It is only looked at: the trials are held on others."""
    model, options = board.model, board.options
    ram_k = None if model.is_spectrum else board.ram_k
    first = Setup(model.name, ram_k, plugged_addons(board), manner)
    if not isinstance(opened.content, Tape):
        return Verdict(first)
    stage = Stage(
        opened.content,
        path,
        options,
        {model.name: board.rom},
        rom_folder,
        may_change_model=not (keeps_model or options.has_own_rom or is_model_stated(opened)),
        may_change_ram=not keeps_ram,
        may_add_addons=not keeps_addons,
        prefers_music=prefers_music,
    )
    return _audition(stage, first)


def foresee(opened: Opened, path: Path | None) -> tuple[Verdict, str]:
    """What opening the file with no options would choose, and why. It fetches no ROM."""
    model, reason = choose_model(opened)
    verdict = Verdict(Setup(model, None if MODELS[model].is_spectrum else MODELS[model].ram_k))
    if isinstance(opened.content, Tape):
        stage = Stage(opened.content, path, _USUAL_OPTIONS, {})
        is_free = not is_model_stated(opened)
        stage = replace(stage, may_change_model=is_free, may_change_ram=True, may_add_addons=True)
        verdict = _audition(stage, verdict.setup)
    return verdict, explain(verdict, model, reason)


def explain(verdict: Verdict, first_model: str, first_reason: str) -> str:
    if verdict.setup.model != first_model:
        return verdict.reason
    return f"{first_reason}; {verdict.reason}" if verdict.reason else first_reason


def _audition(stage: Stage, first: Setup) -> Verdict:
    if MODELS[first.model].family == NEXT:  # which is only ever asked for, and takes no add-ons
        return Verdict(first)
    audition = spectrum.audition if MODELS[first.model].is_spectrum else zx8x.audition
    return audition(stage, first)
