"""Sinclair BASIC as text: dialects, the tokeniser, the lister and variables."""

from zxemu.basic.dialects import DIALECTS, Dialect

__all__ = ["DIALECTS", "Dialect"]
