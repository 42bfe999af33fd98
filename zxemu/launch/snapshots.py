"""Resuming a snapshot, on the machine that saved it or on another that can run it."""

from dataclasses import replace
from pathlib import Path

from zxemu.board import stored_state
from zxemu.board.board import Board
from zxemu.board.devices.ay import Ay
from zxemu.board.devices.beta import Beta128
from zxemu.board.devices.deck import Deck
from zxemu.board.devices.drive import drive_of
from zxemu.board.devices.joysticks import Joysticks
from zxemu.board.devices.printers import Paper, ZxPrinter
from zxemu.firmware.known import power_on
from zxemu.firmware.traps import TapeTraps
from zxemu.formats.faults import concerning, fault, warn
from zxemu.formats.snapshot.contents import Snapshot
from zxemu.formats.snapshot.memory import is_sounding
from zxemu.media.roms import find_named_roms, find_rom, name_roms
from zxemu.models import BETA, MODELS, NEXT, TR_DOS_ROM, Model, Paging


def capture(board: Board) -> Snapshot:
    return replace(stored_state.capture(board), roms=name_roms(board.model, board.rom))


def restore(board: Board, snapshot: Snapshot, name: str, folder: Path | None = None) -> None:
    """The state is built in another board first, so that a bad file changes nothing.

    `folder` is searched too, for a ROM that the snapshot names.
    """
    model = board.model
    if model.banks == (5,) and _is_16k_saved_as_48k(snapshot):
        snapshot = replace(snapshot, model=model.name, banks={5: snapshot.banks[5]}, sections={})
    saved_on = MODELS[snapshot.model]
    with concerning(name):
        if not _can_run(model, saved_on):
            raise fault(
                f"was saved on a {saved_on.title}, and a {model.title} cannot run it. "
                f"Use the model {saved_on.name}."
            )
        if saved_on.paging == Paging.SINCLAIR_128:  # an Amstrad has 48 BASIC as ROM 3, not ROM 1
            snapshot = replace(snapshot, port_1ffd=snapshot.port_7ffd >> 2 & 4)
        is_exact = bool(snapshot.sections) and saved_on.name == model.name
        rom = board.rom
        if is_exact and not board.options.has_own_rom and needs_other_rom(snapshot, model, rom):
            rom = find_named_roms(snapshot.roms, model, name, folder)
        if snapshot.beta and not is_exact and not board.find(Beta128):
            snapshot = _with_beta_if_it_can_be_had(snapshot, board)
        built = power_on(model, rom, board.options)
        built.device(TapeTraps).set_fast(board.device(TapeTraps).is_fast)
        built.device(Joysticks).choose(board.device(Joysticks).kind)
        if is_exact and "replay" in snapshot.sections:
            from zxemu.board.devices.replay import ReplayPlayer

            built.connect([*built.devices.values(), ReplayPlayer(built, restore)])
        stored_state.restore(built, snapshot, is_exact)
        if model.family != saved_on.family:
            _set_up_next(built, snapshot, board)
        if not is_exact:
            _keep_media(board, built)
        had_ay = saved_on.ay or Ay.name in snapshot.addons
        has_ay = built.find(Ay) or model.family == NEXT
        if had_ay and not has_ay and is_sounding(snapshot.ay_registers):
            warn(f"was saved with the sound chip playing, and a {model.title} has none.")
    board.take_state_of(built)


def needs_other_rom(snapshot: Snapshot, model: Model, rom: bytes) -> bool:
    return bool(snapshot.roms) and snapshot.roms != name_roms(model, rom)


def _set_up_next(built: Board, snapshot: Snapshot, old: Board) -> None:
    from zxemu.board.devices.next.card import CardSlot
    from zxemu.board.families.next import NextBoard
    from zxemu.launch.next_snapshots import set_up_for

    assert isinstance(built, NextBoard)
    set_up_for(built, snapshot)
    built.device(CardSlot).take_card_of(old.device(CardSlot))


def _keep_media(board: Board, built: Board) -> None:
    """The tape, disk, card and paper are not another emulator's snapshot's to replace."""
    old_deck, deck = board.device(Deck), built.device(Deck)
    deck.insert(old_deck.tape, old_deck.file)
    deck.wind_to(old_deck.position)
    if (old_drive := drive_of(board)) and (drive := drive_of(built)) and not drive.has_disk:
        drive.take_disk_of(old_drive)
    if board.model.family == NEXT:
        from zxemu.board.devices.next.card import CardSlot

        built.device(CardSlot).take_card_of(board.device(CardSlot))
    old_paper, paper, printer = board.device(Paper), built.device(Paper), board.find(ZxPrinter)
    paper.rows = old_paper.rows + (printer.finished_rows if printer else b"")
    paper.characters = old_paper.characters.copy()


def _with_beta_if_it_can_be_had(snapshot: Snapshot, board: Board) -> Snapshot:
    """A program that is not using it at the moment is run without it, rather than not at all."""
    model, others = board.model, tuple(name for name in snapshot.addons if name != BETA)
    is_needed = snapshot.beta and (snapshot.beta.is_paged or snapshot.beta.disk)
    if not (is_needed or BETA in snapshot.addons):
        return snapshot
    if not model.takes_beta:
        warn(f"was saved with a Beta 128, which a {model.title} cannot take.")
        return replace(snapshot, addons=others)
    if not (is_needed or find_rom(TR_DOS_ROM)):
        warn("was saved with a Beta 128. It runs without, until `zxemu roms fetch pentagon`.")
        return replace(snapshot, addons=others)
    return replace(snapshot, addons=(*others, BETA))


def _is_16k_saved_as_48k(snapshot: Snapshot) -> bool:
    """A .sna cannot name the 16K. Its missing RAM reads as FF."""
    upper_ram = snapshot.banks.get(2, b"") + snapshot.banks.get(0, b"")
    return snapshot.model == "48k" and not upper_ram.strip(b"\xff")


def _can_run(model: Model, saved_on: Model) -> bool:
    if model.family == NEXT and saved_on.ula:
        return saved_on.paging != Paging.TIMEX
    if model.family != saved_on.family or not model.family.has_banks:
        return model.standard_name == saved_on.standard_name
    pages_alike = saved_on.paging in (Paging.NONE, model.paging) or (
        (saved_on.paging, model.paging) == (Paging.SINCLAIR_128, Paging.AMSTRAD)
    )
    return pages_alike and model.ram_k >= saved_on.ram_k
