"""Sinclair BASIC as text: dialects, the tokeniser, the lister and variables."""

from typing import TYPE_CHECKING

from zxemu.basic.dialects import DIALECTS, Dialect
from zxemu.basic.lines import Line, split_lines
from zxemu.basic.variables import Variables, read_variables
from zxemu.lazy import on_first_use

if TYPE_CHECKING:
    from zxemu.basic.detection import detect_dialect, listing_dialect, listing_model
    from zxemu.basic.lister import list_program
    from zxemu.basic.listing import ParsedListing, parse_listing
    from zxemu.basic.syntax import tokenise_line

__all__ = [
    "DIALECTS",
    "Dialect",
    "Line",
    "ParsedListing",
    "Variables",
    "detect_dialect",
    "list_program",
    "listing_dialect",
    "listing_model",
    "parse_listing",
    "read_variables",
    "split_lines",
    "tokenise_line",
]

# Imported on first use, since a machine starts without reading or writing BASIC as text.
_HOMES = {
    "ParsedListing": "listing",
    "detect_dialect": "detection",
    "list_program": "lister",
    "listing_dialect": "detection",
    "listing_model": "detection",
    "parse_listing": "listing",
    "tokenise_line": "syntax",
}

if not TYPE_CHECKING:  # or mypy would take any name for one of them
    __getattr__ = on_first_use(__name__, _HOMES)
