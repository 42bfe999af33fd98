"""The five BASICs as data: characters, keywords, line layout, grammar and reports."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from zxemu.basic import grammar, reports

INVERSE = 0x80  # on the ZX80 and ZX81
FIRST_UDG = 0x90  # on the Spectrum
UDG_BYTES = 21 * 8
LAST_LINE_NUMBER = 9999


@dataclass(frozen=True, eq=False)
class Dialect:
    name: str
    title: str
    characters: dict[int, str] = field(repr=False)  # as the screen shows them, inverses apart
    keywords: dict[int, str] = field(repr=False)  # every token, the ZX80's punctuation included
    statements: dict[str, str] = field(repr=False)  # see grammar.py
    functions: dict[str, str] = field(repr=False)
    reports: dict[str, str] = field(repr=False)
    newline: int
    number_marker: int | None  # stands between a number's digits and its five hidden bytes
    is_spectrum: bool = False
    has_line_lengths: bool = True
    rounds_quotients: bool = False  # Timex mended a fault in Sinclair's division

    @cached_property
    def tokens(self) -> dict[str, int]:
        return {keyword: code for code, keyword in self.keywords.items()}

    @cached_property
    def codes(self) -> dict[str, int]:
        """The byte that the keyboard gives for each character. A blank is always the space."""
        codes = {character: code for code, character in reversed(self.characters.items())}
        return codes | {word: code for word, code in self.tokens.items() if len(word) == 1}

    def report(self, number: int) -> tuple[str, str]:
        """The code and message of a report, from its number: ERR_NR plus 1."""
        number &= 0xFF
        codes = list(self.reports)
        code = codes[number] if number < len(codes) else str(number)
        return code, self.reports.get(code, "Unknown report")


def _numbered(first_code: int, names: str | list[str]) -> dict[int, str]:
    return dict(enumerate(names, first_code))


def _words(first_code: int, words: str) -> dict[int, str]:
    return _numbered(first_code, [word.replace("_", " ") for word in words.split()])


_SPECTRUM = Dialect(
    "48k",
    "Spectrum 48K BASIC",
    {code: chr(code) for code in range(0x20, 0x7F)}
    | {0x5E: "↑", 0x60: "£", 0x7F: "©"}
    | _numbered(0x80, " ▝▘▀▗▐▚▜▖▞▌▛▄▟▙█"),
    _words(
        0xA5,
        """RND INKEY$ PI FN POINT SCREEN$ ATTR AT TAB VAL$ CODE VAL LEN SIN COS TAN ASN ACS ATN LN
        EXP INT SQR SGN ABS PEEK IN USR STR$ CHR$ NOT BIN OR AND <= >= <> LINE THEN TO STEP DEF_FN
        CAT FORMAT MOVE ERASE OPEN_# CLOSE_# MERGE VERIFY BEEP CIRCLE INK PAPER FLASH BRIGHT
        INVERSE OVER OUT LPRINT LLIST STOP READ DATA RESTORE NEW BORDER CONTINUE DIM REM FOR GO_TO
        GO_SUB INPUT LOAD LIST LET PAUSE NEXT POKE PRINT PLOT RUN SAVE RANDOMIZE IF CLS DRAW CLEAR
        RETURN COPY""",
    ),
    grammar.SPECTRUM_STATEMENTS,
    grammar.SPECTRUM_FUNCTIONS,
    reports.SPECTRUM,
    newline=0x0D,
    number_marker=0x0E,
    is_spectrum=True,
)

_SPECTRUM_128 = replace(
    _SPECTRUM,
    name="128k",
    title="Spectrum 128K BASIC",
    keywords=_SPECTRUM.keywords | _words(0xA3, "SPECTRUM PLAY"),
    statements=grammar.SPECTRUM_128_STATEMENTS,
    reports=reports.SPECTRUM_128,
)

_TS2068 = replace(
    _SPECTRUM,
    name="ts2068",
    title="TS2068 BASIC",
    keywords=_SPECTRUM.keywords | {0x0C: "DELETE"} | _words(0x7B, "ON_ERR STICK SOUND FREE RESET"),
    statements=grammar.TS2068_STATEMENTS,
    functions=grammar.TS2068_FUNCTIONS,
    reports=reports.TS2068,
    rounds_quotients=True,
)

_DIGITS_AND_LETTERS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_LOWER_GREY, _UPPER_GREY = "\U0001fb8f", "\U0001fb8e"

_ZX80 = Dialect(
    "zx80",
    "ZX80 BASIC",
    _numbered(0, f' "▌▄▘▝▖▗▞▒{_LOWER_GREY}{_UPPER_GREY}£$:?()-+*/=><;,.{_DIGITS_AND_LETTERS}')
    | {0x80: "█"}
    | _numbered(0x82, "▐▀▟▙▜▛▚"),
    _words(
        0xD5,
        """THEN TO ; , ) ( NOT - + * / AND OR ** = > < LIST RETURN CLS DIM SAVE FOR GO_TO POKE INPUT
        RANDOMISE LET""",
    )
    | _words(0xF3, "NEXT PRINT")
    | _words(0xF6, "NEW RUN STOP CONTINUE IF GO_SUB LOAD CLEAR REM"),
    grammar.ZX80_STATEMENTS,
    grammar.ZX80_FUNCTIONS,
    reports.ZX80,
    newline=0x76,
    number_marker=None,
    has_line_lengths=False,
)

_ZX81 = Dialect(
    "zx81",
    "ZX81 BASIC",
    _numbered(0, f' ▘▝▀▖▌▞▛▒{_LOWER_GREY}{_UPPER_GREY}"£$:?()><=+-*/;,.{_DIGITS_AND_LETTERS}')
    | _numbered(0x80, "█▟▙▄▜▐▚▗"),
    _words(0x40, "RND INKEY$ PI")
    | _words(0xC0, '"" AT TAB')
    | _words(
        0xC4,
        """CODE VAL LEN SIN COS TAN ASN ACS ATN LN EXP INT SQR SGN ABS PEEK USR STR$ CHR$ NOT ** OR
        AND <= >= <> THEN TO STEP LPRINT LLIST STOP SLOW FAST NEW SCROLL CONT DIM REM FOR GOTO GOSUB
        INPUT LOAD LIST LET PAUSE NEXT POKE PRINT PLOT RUN SAVE RAND IF CLS UNPLOT CLEAR RETURN
        COPY""",
    ),
    grammar.ZX81_STATEMENTS,
    grammar.ZX81_FUNCTIONS,
    reports.ZX81,
    newline=0x76,
    number_marker=0x7E,
)

DIALECTS: dict[str, Dialect] = {
    dialect.name: dialect for dialect in (_SPECTRUM, _SPECTRUM_128, _TS2068, _ZX80, _ZX81)
}
