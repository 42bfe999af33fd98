"""A listing in NextBASIC, which only the Next's own editor can turn into a program."""

from zxemu.basic.next_basic import is_next_basic
from zxemu.basic.source import source_lines
from zxemu.board.board import Board
from zxemu.errors import FormatError
from zxemu.firmware.basic import Basic, RefusedLine
from zxemu.formats.content import Listing
from zxemu.launch import autoload

_TAKEN_DIRECTIVES = ("autostart", "model", "program")


def needs_editor(listing: Listing) -> bool:
    return any(is_next_basic(line.statements) for line in source_lines(listing.data, listing.name))


def type_in(board: Board, listing: Listing, autorun: bool) -> None:
    """It is typed into a copy, so that a line that is refused changes nothing."""
    built, command = board.fork(), "RUN"
    autoload.boot(built)
    for line in source_lines(listing.data, listing.name):
        directive, argument = line.directive
        if directive == "autostart" and argument.isdecimal():
            command = f"RUN {argument}"
        if directive in _TAKEN_DIRECTIVES:
            continue
        if line.head[0] is None:
            problem = "a NextBASIC listing can hold only numbered lines."
            raise FormatError(line.complaint(listing.name, 0, problem))
        try:
            Basic(built).enter(line.text)
        except RefusedLine as error:
            raise FormatError(line.complaint(listing.name, 0, str(error))) from None
    if autorun:
        Basic(built).enter(command)
    board.take_state_of(built)
