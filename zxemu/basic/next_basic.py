"""The keywords that NextBASIC adds, in place of graphics characters outside strings.

zxemu lists them, and leaves their syntax to the Next's own editor.
"""

import re
from dataclasses import replace

from zxemu.basic.dialects import DIALECTS
from zxemu.basic.lines import Kind, pieces, split_lines
from zxemu.basic.lister import list_line, list_program
from zxemu.basic.rows import code_of
from zxemu.basic.syntax import read_lines

_FIRST_CODE = 0x87
_FUNCTIONS = ("PEEK$", "REG", "DPOKE", "DPEEK", "MOD", "<<", ">>")
_STATEMENTS = (
    "UNTIL", "ERROR", "ON", "DEFPROC", "ENDPROC", "PROC", "LOCAL", "DRIVER", "WHILE", "REPEAT",
    "ELSE", "REMOUNT", "BANK", "TILE", "LAYER", "PALETTE", "SPRITE", "PWD", "CD", "MKDIR", "RMDIR",
)  # fmt: skip
_KEYWORDS = dict(enumerate(_FUNCTIONS + _STATEMENTS, _FIRST_CODE))
_WORDS = "|".join(re.escape(word) for word in _KEYWORDS.values() if word[0].isalpha())
# A keyword, an integer expression or a dot command.
_OWN_SYNTAX = re.compile(rf"(?<![\w\\])(?:{_WORDS})(?![\w$])|%|(?:^|:)\s*\.[a-z$./]", re.I)

_128K = DIALECTS["128k"]
NEXT_BASIC = replace(
    _128K,
    title="NextBASIC",
    keywords=_128K.keywords | _KEYWORDS,
    statements=_128K.statements | dict.fromkeys([*_STATEMENTS, "MOD"], "anything"),  # for spacing
)


def is_next_basic(text: str) -> bool:
    """Whether a line's statements need NextBASIC. Older programs use its keywords as names."""
    return bool(_OWN_SYNTAX.search(code_of(text)) and read_lines([text], _128K)[0].error)


def list_next_program(program: bytes) -> str:
    lines = split_lines(program, _128K)
    code = (part for line in lines for part in pieces(line.body, _128K) if part.kind is Kind.CODE)
    if not any(part.data[0] in _KEYWORDS for part in code):
        return list_program(program, _128K)
    return "".join(f"{line.number} {list_line(line.body, NEXT_BASIC)}\n" for line in lines)
