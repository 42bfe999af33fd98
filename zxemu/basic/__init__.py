"""Sinclair BASIC as text: dialects, the tokeniser, the lister and variables."""

from zxemu.basic.detection import detect_dialect, listing_dialect, listing_model
from zxemu.basic.dialects import DIALECTS, Dialect
from zxemu.basic.lines import Line, split_lines
from zxemu.basic.lister import list_program
from zxemu.basic.listing import ParsedListing, parse_listing
from zxemu.basic.syntax import tokenise_line
from zxemu.basic.variables import Variables, read_variables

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
