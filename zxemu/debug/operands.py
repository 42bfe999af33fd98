"""Numbers and addresses as they are typed at the debugger's prompt, and in conditions."""

import re

from zxemu.board.banking import slot_bytes
from zxemu.board.board import Board
from zxemu.board.registers import is_register
from zxemu.debug.banks import read_bytes
from zxemu.errors import UsageError
from zxemu.symbols import BankedAddress, Symbols, parse_number

FLAG_BITS = {
    "sign": 0x80, "zero": 0x40, "half_carry": 0x10, "parity": 0x04, "overflow": 0x04,
    "subtract": 0x02, "carry": 0x01,
}  # fmt: skip

_INNERMOST_BRACKETS = re.compile(r"\(([^()]*)\)")
_SOURCE_LINE = re.compile(r"(?P<file>([A-Za-z]:[\\/])?[^:()+]+\.\w+):[0-9]+")


def register_name(text: str) -> str:
    return text.lower().replace("'", "_")


def seconds(text: str) -> float:
    if not re.fullmatch(r"[0-9]{1,9}\.?[0-9]*|\.[0-9]+", text):
        raise UsageError(f"{text!r} is not a number of seconds.")
    return float(text)


class Operands:
    """Reads sums of numbers, symbols, source lines, registers, flags, and bytes in brackets."""

    def __init__(self, board: Board, symbols: Symbols) -> None:
        self._board, self._symbols = board, symbols

    def number(self, text: str) -> int:
        return self._sum(text).address

    def address(self, text: str) -> BankedAddress:
        """A sum, perhaps after a bank's number and a colon."""
        bank, colon, rest = text.partition(":")
        is_file = self.is_source_line(text) or self.is_source_line(re.split("[-+]", text)[0])
        if colon and not is_file:
            return self._symbols.banked(self.number(rest), self.number(bank))
        return self._symbols.banked(*self._sum(text))

    def is_source_line(self, text: str) -> bool:
        """As game.asm:25. A symbol before the colon is a bank's number."""
        match = _SOURCE_LINE.fullmatch(text)
        return match is not None and match["file"] not in self._symbols

    def is_flag(self, text: str) -> bool:
        """A symbol of the same name comes first."""
        return text.lower() in FLAG_BITS and text not in self._symbols

    def _sum(self, text: str) -> BankedAddress:
        """It is in the bank of a symbol that it adds, while it stays in that symbol's slot."""
        text = text.strip()
        while inner := _INNERMOST_BRACKETS.search(text):
            address, bank = self._sum(inner[1])
            (byte,) = read_bytes(self._board, BankedAddress(address & 0xFFFF, bank), 1)
            text = f"{text[: inner.start()]} {byte} {text[inner.end() :]}".strip()
        if "(" in text or ")" in text:
            raise UsageError("The brackets do not match.")
        # A file's name may have a hyphen in it.
        first, *rest = [text] if self.is_source_line(text) else re.split(r"\s*([-+])\s*", text)
        signed = list(zip(["+", *rest[::2]], [first or "0" * bool(rest), *rest[1::2]], strict=True))
        added = [self._term(term) for sign, term in signed if sign == "+"]
        taken = [self._term(term) for sign, term in signed if sign == "-"]
        total = sum(term.address for term in added) - sum(term.address for term in taken)
        size = slot_bytes(self._board)
        banks = (bank for at, bank in added if bank is not None and at // size == total // size)
        return BankedAddress(total, next(banks, None))

    def _term(self, text: str) -> BankedAddress:
        cpu, symbols = self._board.cpu, self._symbols
        if (value := parse_number(text)) is not None:
            return BankedAddress(value)
        if self.is_flag(text):
            return BankedAddress(int(bool(cpu.f & FLAG_BITS[text.lower()])))
        if text.lower() not in FLAG_BITS and is_register(register_name(text)):
            return BankedAddress(int(getattr(cpu, register_name(text))))
        if text not in symbols and re.fullmatch("[0-9A-Fa-f]*", text):
            raise UsageError(f"{text!r} is not a number. Write hexadecimal as ${text or '8000'}.")
        value = symbols.value(text)
        return symbols.banked(text) if 0 <= value <= 0xFFFF else BankedAddress(value)
