"""Sinclair BASIC as text: dialects, the tokeniser, the lister and variables."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from zxemu.basic.dialects import DIALECTS, Dialect
from zxemu.basic.lines import Line, split_lines
from zxemu.basic.variables import Variables, read_variables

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

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
