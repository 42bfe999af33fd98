"""Addresses in the program's own terms: the label and the source line, of the right bank."""

from zxemu.board.banking import paged_bank
from zxemu.board.board import Board
from zxemu.errors import UsageError
from zxemu.symbols import BankedAddress, SourceLine


def as_paged(board: Board, address: int, bank: int | None = None) -> BankedAddress:
    """With no bank, it is given the one that is paged in there now."""
    return BankedAddress(address, paged_bank(board, address) if bank is None else bank)


def quoted(line: SourceLine | None) -> str:
    """As `game.asm:25  ld a,b`. Empty for no line."""
    return "" if line is None else f"{line}  {' '.join(line.text.split())}".rstrip()


def excerpt(line: SourceLine, count: int) -> str:
    """That many lines, with this one marked in their middle."""
    first = max(1, line.number - count // 2)
    texts = [SourceLine(line.file, first + row).text for row in range(count)]
    if not any(texts):
        raise UsageError(f"{line}: the file {line.file} cannot be read, or has no such line.")
    while not texts[-1]:
        texts.pop()
    rows = (
        f"{'>' if number == line.number else ' '}{number:5}  {text}".rstrip()
        for number, text in enumerate(texts, first)
    )
    return "\n".join([str(line), *rows])
