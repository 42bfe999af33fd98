"""Telling which BASIC a listing or a stored program is written in."""

import re
from pathlib import PurePath

from zxemu.basic.dialects import DIALECTS, LAST_LINE_NUMBER
from zxemu.basic.escapes import Style
from zxemu.basic.lines import Kind, pieces, split_lines
from zxemu.basic.rows import SourceLine, code_of
from zxemu.basic.source import source_lines
from zxemu.basic.syntax import read_program
from zxemu.errors import FormatError, UsageError
from zxemu.models import find_model

_SUFFIX_DIALECTS = {".b80": "zx80", ".b81": "zx81"}
_OWN_WORDS = {
    "128k": r"PLAY|SPECTRUM",
    "ts2068": r"ON\s*ERR|STICK|SOUND|FREE|RESET|DELETE|[{|}~©]",
    "zx81": r"SCROLL|UNPLOT|FAST|SLOW",
    "zx80": r"TL\$|RND\s*\(",
}


def listing_model(data: bytes, name: str) -> str:
    """The model that a listing is for: by its `#model` line, its extension, or its keywords."""
    lines = source_lines(data, name)
    if line := next((line for line in lines if line.directive[0] == "model"), None):
        model = line.directive[1]
        try:
            return find_model(model).name
        except UsageError as error:
            raise FormatError(line.complaint(name, line.text.rindex(model), str(error))) from None
    suffix = PurePath(name).suffix.lower()
    return _SUFFIX_DIALECTS.get(suffix) or _by_keywords(lines)


def listing_dialect(data: bytes, name: str) -> str:
    return find_model(listing_model(data, name)).dialect


def _by_keywords(lines: list[SourceLine]) -> str:
    texts = [line.statements for line in lines]
    code = "\n".join(map(code_of, texts))
    candidates = [name for name, words in _OWN_WORDS.items() if re.search(words, code, re.I)]
    if not candidates:
        return "48k"
    style = Style(labels=lines[0].labels)
    readings = {name: read_program(texts, DIALECTS[name], style) for name in ("48k", *candidates)}
    # FREE alone is also a good name for a variable, but only for one that gets a value.
    assigned = {name.upper() for reading in readings["48k"] for name in reading.assigned}
    if re.search(r"\bFREE\b", code, re.I) and "FREE" not in assigned:
        del readings["48k"]
    return min(readings, key=lambda name: sum(bool(line.error) for line in readings[name]))


def detect_dialect(program: bytes) -> str:
    """ "48k", "128k" or "ts2068", by the keywords that a Spectrum-family program uses."""
    spectrum, timex = DIALECTS["48k"], DIALECTS["ts2068"]
    starters = {
        dialect.tokens[keyword]: dialect.name
        for dialect in (DIALECTS["128k"], timex)
        for keyword in dialect.statements.keys() - spectrum.statements.keys()
    }
    for line in split_lines(program, spectrum):
        if line.number > LAST_LINE_NUMBER:  # no editor made it: it holds data, or a notice
            continue
        code = [data[0] for kind, data in pieces(line.body, spectrum) if kind is Kind.CODE]
        if not code or code[0] not in timex.keywords | starters or not line.is_whole:
            continue
        if spectrum.newline in code:  # machine code kept in a line
            code = code[: code.index(spectrum.newline)]
        for before, byte, after in zip(
            [ord(":"), *code], code, [*code[1:], ord(":")], strict=False
        ):
            if byte == timex.tokens["RESET"] and after not in b"#*:":  # "© 1987" is no statement
                continue
            if byte in starters and before in (ord(":"), spectrum.tokens["THEN"]):
                return starters[byte]
            if byte in (timex.tokens["STICK"], timex.tokens["FREE"]):
                return timex.name
    return spectrum.name
