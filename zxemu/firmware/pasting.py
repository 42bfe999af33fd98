"""Pasting text: as lines of BASIC at the prompt, and key by key anywhere else."""

from collections.abc import Iterator

from zxemu.board.board import Board
from zxemu.firmware.basic import Basic, editor_at_prompt
from zxemu.firmware.editors.editor import Waiting
from zxemu.firmware.editors.spectrum import Editor128
from zxemu.firmware.typist import Typist

_ZX8X_CURSORS = {"zx80": b"\xb0", "zx81": b"\x7f"}


def takes_lines(board: Board) -> bool:
    """Whether BASIC waits at its prompt with no line begun. The machine is not changed."""
    editor = editor_at_prompt(board.fork())
    if editor is None:
        return False
    if isinstance(editor, Editor128):
        return editor.waiting() is Waiting.REPORT or not editor.is_line_altered
    line = editor.read(editor.word(editor.areas.edit_line_pointer), 2)
    line = line.removeprefix(_ZX8X_CURSORS.get(editor.dialect.name, b""))
    return line[0] == editor.dialect.newline


def pasting(board: Board, text: str) -> Iterator[None]:
    """Like `zx.typing`: run a frame after each item, and close it to stop.

    If `takes_lines`, each item enters at most one line, so keywords are spelt out on every model
    and the last line needs no ENTER. What follows a command such as RUN goes to the program as
    keys. A refused line raises `RefusedLine` from the iterator: the lines before it are in, and
    the rest are dropped. Otherwise all is typed, and a character with no key is refused now.
    """
    return _entering(board, text) if takes_lines(board) else Typist(board).type(text)


def _entering(board: Board, text: str) -> Iterator[None]:
    typist = Typist(board)
    for line in text.splitlines(keepends=True):
        yield from typist.wait_until_wanted()
        if takes_lines(board):
            Basic(board).enter(line)
            yield
        else:
            yield from typist.type(line)
