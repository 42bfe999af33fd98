"""The coverage of a BASIC listing, in the tracefile format of lcov."""

import os
import warnings
from collections.abc import Mapping

from zxemu.basic import DIALECTS, Dialect, parse_listing, split_lines
from zxemu.basic.lines import Kind, pieces
from zxemu.errors import ZxWarning
from zxemu.files import FilePath, read_file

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
