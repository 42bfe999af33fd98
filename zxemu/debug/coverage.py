"""The coverage of BASIC listings and of source files, in the tracefile format of lcov."""

import os
import warnings
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from zxemu.basic import DIALECTS, Dialect, parse_listing, split_lines
from zxemu.basic.lines import Kind, pieces
from zxemu.board.banking import bank_numbers
from zxemu.board.board import Board
from zxemu.debug.banks import rest_of_bank
from zxemu.errors import ZxWarning
from zxemu.files import FilePath, is_regular_file, read_file
from zxemu.symbols import BankedAddress, SourceLine

_PASSIVE_KEYWORDS = ("REM", "DATA", "DEF FN")


def rows_run(
    source: FilePath, dialect_name: str, costs: Mapping[int, tuple[int, int]]
) -> dict[int, int]:
    """For each row of the file that starts a line which does something: how often it ran."""
    dialect = DIALECTS[dialect_name]
    line_runs = {line: max(1, runs) for line, (runs, _) in costs.items()}  # NEXT may enter a middle
    with warnings.catch_warnings(action="ignore", category=ZxWarning):  # loading has given them
        listing = parse_listing(read_file(source), os.fspath(source), dialect)
    return {
        listing.source_lines[line.number]: line_runs.get(line.number, 0)
        for line in split_lines(listing.program, dialect)
        if line.number in listing.source_lines and not _is_passive(line.body, dialect)
    }


def source_lines_run(
    board: Board,
    lines: Mapping[SourceLine, Sequence[BankedAddress]],
    runs: Mapping[BankedAddress, int],
    only_bank: int | None,
) -> dict[SourceLine, int]:
    """A line in a bank counts that bank's runs, wherever it was paged, and never another's."""
    by_address: Counter[int] = Counter()
    by_location: Counter[int] = Counter()
    for (address, bank), count in runs.items():
        by_address[address] += count
        if bank is not None:
            by_location[rest_of_bank(board, address, bank).start] += count

    def runs_at(address: int, bank: int | None) -> int:
        if bank is None:
            return by_address[address]
        is_fitted = bank in bank_numbers(board)
        return by_location[rest_of_bank(board, address, bank).start] if is_fitted else 0

    return {
        line: sum(runs_at(*at) for at in set(starts))
        for line, starts in lines.items()
        if only_bank is None or any(at.bank in (None, only_bank) for at in starts)
    }


def by_file(lines: Mapping[SourceLine, int]) -> dict[Path, dict[int, int]]:
    """genhtml stops at an absent file, such as a library's. Those are left out, unless all are."""
    files: dict[Path, dict[int, int]] = defaultdict(dict)
    for line, runs in lines.items():
        files[line.file][line.number] = runs
    present = [file for file in files if is_regular_file(file)]
    return {file: files[file] for file in sorted(present or files)}


def lcov(source: FilePath, rows: Mapping[int, int]) -> str:
    records = [
        "TN:",
        f"SF:{os.fspath(source)}",
        *(f"DA:{row},{runs}" for row, runs in sorted(rows.items())),
        f"LF:{len(rows)}",
        f"LH:{sum(runs > 0 for runs in rows.values())}",
        "end_of_record\n",
    ]
    return "\n".join(records)


def _is_passive(body: bytes, dialect: Dialect) -> bool:
    code = b"".join(data for kind, data in pieces(body, dialect) if kind is Kind.CODE)
    statements = code.split(b":") if dialect.is_spectrum else [code]
    return all(dialect.keywords.get(text[0]) in _PASSIVE_KEYWORDS for text in statements if text)
