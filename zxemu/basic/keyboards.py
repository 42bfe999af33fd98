"""What is printed on and around each of the 40 keys, for typing and for drawing a keyboard."""

from typing import NamedTuple


class Key(NamedTuple):
    """A key's legends. Keywords are spelled as the ROM lists them; "" means that there is none."""

    name: str
    keyword: str = ""  # at the K cursor
    shifted: str = ""  # with CAPS, or SHIFT on the ZX80 and ZX81; capital letters are left out
    symbol: str = ""  # with SYM
    extended: str = ""  # at the E cursor, or the ZX81's F cursor
    extended_symbol: str = ""  # at the E cursor, with SYM
    graphic: str = ""  # at the G cursor: alone on a Spectrum, with SHIFT on the ZX81
    colour: str = ""

    @property
    def character(self) -> str:
        """What the key types alone at the L cursor (in lower case on a Spectrum)."""
        return self.name if len(self.name) == 1 else " " if self.name == "SPACE" else ""

    @property
    def editing(self) -> str:
        """The shifted legend, when it is an editing function and so types nothing."""
        return self.shifted if self.shifted in EDITING_FUNCTIONS else ""


EDITING_FUNCTIONS = frozenset({
    "EDIT", "CAPS LOCK", "TRUE VIDEO", "INV VIDEO", "LEFT", "DOWN", "UP", "RIGHT", "GRAPHICS",
    "DELETE", "BREAK", "RUBOUT", "HOME", "FUNCTION",
})  # fmt: skip


class Keyboard(NamedTuple):
    rows: tuple[tuple[Key, ...], ...]  # as the user sees them: from the top, left to right
    shift: str  # the name of the key that gives the `shifted` legends

    @property
    def half_rows(self) -> tuple[tuple[Key, ...], ...]:
        """As the ULA reads them: address line A8 first, and data bit 0 first in each."""
        left = [row[:5] for row in reversed(self.rows)]
        right = [row[:4:-1] for row in self.rows]
        return (*left, *right)

    @property
    def keys(self) -> dict[str, Key]:
        return {key.name: key for row in self.rows for key in row}


def _keyboard(shift: str, *keys: Key) -> Keyboard:
    return Keyboard(tuple(keys[start : start + 10] for start in range(0, 40, 10)), shift)


_SPECTRUM = _keyboard(
    "CAPS",
    Key("1", "", "EDIT", "!", "", "DEF FN", "▝", "BLUE"),
    Key("2", "", "CAPS LOCK", "@", "", "FN", "▘", "RED"),
    Key("3", "", "TRUE VIDEO", "#", "", "LINE", "▀", "MAGENTA"),
    Key("4", "", "INV VIDEO", "$", "", "OPEN #", "▗", "GREEN"),
    Key("5", "", "LEFT", "%", "", "CLOSE #", "▐", "CYAN"),
    Key("6", "", "DOWN", "&", "", "MOVE", "▚", "YELLOW"),
    Key("7", "", "UP", "'", "", "ERASE", "▜", "WHITE"),
    Key("8", "", "RIGHT", "(", "", "POINT", " "),
    Key("9", "", "GRAPHICS", ")", "", "CAT"),
    Key("0", "", "DELETE", "_", "", "FORMAT", "", "BLACK"),
    Key("Q", "PLOT", "", "<=", "SIN", "ASN"),
    Key("W", "DRAW", "", "<>", "COS", "ACS"),
    Key("E", "REM", "", ">=", "TAN", "ATN"),
    Key("R", "RUN", "", "<", "INT", "VERIFY"),
    Key("T", "RANDOMIZE", "", ">", "RND", "MERGE"),
    Key("Y", "RETURN", "", "AND", "STR$", "["),
    Key("U", "IF", "", "OR", "CHR$", "]"),
    Key("I", "INPUT", "", "AT", "CODE", "IN"),
    Key("O", "POKE", "", ";", "PEEK", "OUT"),
    Key("P", "PRINT", "", '"', "TAB", "©"),
    Key("A", "NEW", "", "STOP", "READ", "~"),
    Key("S", "SAVE", "", "NOT", "RESTORE", "|"),
    Key("D", "DIM", "", "STEP", "DATA", "\\"),
    Key("F", "FOR", "", "TO", "SGN", "{"),
    Key("G", "GO TO", "", "THEN", "ABS", "}"),
    Key("H", "GO SUB", "", "↑", "SQR", "CIRCLE"),
    Key("J", "LOAD", "", "-", "VAL", "VAL$"),
    Key("K", "LIST", "", "+", "LEN", "SCREEN$"),
    Key("L", "LET", "", "=", "USR", "ATTR"),
    Key("ENTER"),
    Key("CAPS"),
    Key("Z", "COPY", "", ":", "LN", "BEEP"),
    Key("X", "CLEAR", "", "£", "EXP", "INK"),
    Key("C", "CONTINUE", "", "?", "LPRINT", "PAPER"),
    Key("V", "CLS", "", "/", "LLIST", "FLASH"),
    Key("B", "BORDER", "", "*", "BIN", "BRIGHT"),
    Key("N", "NEXT", "", ",", "INKEY$", "OVER"),
    Key("M", "PAUSE", "", ".", "PI", "INVERSE"),
    Key("SYM"),
    Key("SPACE", shifted="BREAK"),
)

# The TS2068 gives five characters' keys to keywords, and types DELETE with CAPS 0 at the K cursor.
_TIMEX_WORDS = {"A": "FREE", "S": "STICK", "F": "ON ERR", "G": "SOUND", "P": "RESET"}
_TS2068 = _keyboard(
    "CAPS",
    *(
        key._replace(extended_symbol=_TIMEX_WORDS.get(name, key.extended_symbol))
        for name, key in _SPECTRUM.keys.items()
    ),
)

_ZX80 = _keyboard(
    "SHIFT",
    Key("1", "", "NOT"),
    Key("2", "", "AND"),
    Key("3", "", "THEN"),
    Key("4", "", "TO"),
    Key("5", "", "LEFT"),
    Key("6", "", "DOWN"),
    Key("7", "", "UP"),
    Key("8", "", "RIGHT"),
    Key("9", "", "HOME"),
    Key("0", "", "RUBOUT"),
    Key("Q", "NEW", "▌"),
    Key("W", "LOAD", "▄"),
    Key("E", "SAVE", "▘"),
    Key("R", "RUN", "▝"),
    Key("T", "CONTINUE", "\U0001fb8f"),
    Key("Y", "REM", '"'),
    Key("U", "IF", "$"),
    Key("I", "INPUT", "("),
    Key("O", "PRINT", ")"),
    Key("P", "", "*"),
    Key("A", "LIST", "▒"),
    Key("S", "STOP", "▞"),
    Key("D", "DIM", "▖"),
    Key("F", "FOR", "▗"),
    Key("G", "GO TO", "\U0001fb8e"),
    Key("H", "POKE", "**"),
    Key("J", "RANDOMISE", "-"),
    Key("K", "LET", "+"),
    Key("L", "", "="),
    Key("ENTER", "", "EDIT"),
    Key("SHIFT"),
    Key("Z", "", ":"),
    Key("X", "CLEAR", ";"),
    Key("C", "CLS", "?"),
    Key("V", "GO SUB", "/"),
    Key("B", "RETURN", "OR"),
    Key("N", "NEXT", "<"),
    Key("M", "", ">"),
    Key(".", "", ","),
    Key("SPACE", "", "£"),
)

_ZX81 = _keyboard(
    "SHIFT",
    Key("1", "", "EDIT", graphic="▘"),
    Key("2", "", "AND", graphic="▝"),
    Key("3", "", "THEN", graphic="▗"),
    Key("4", "", "TO", graphic="▖"),
    Key("5", "", "LEFT", graphic="▌"),
    Key("6", "", "DOWN", graphic="▄"),
    Key("7", "", "UP", graphic="▀"),
    Key("8", "", "RIGHT", graphic="▐"),
    Key("9", "", "GRAPHICS"),
    Key("0", "", "RUBOUT"),
    Key("Q", "PLOT", '""', extended="SIN", graphic="▟"),
    Key("W", "UNPLOT", "OR", extended="COS", graphic="▙"),
    Key("E", "REM", "STEP", extended="TAN", graphic="▛"),
    Key("R", "RUN", "<=", extended="INT", graphic="▜"),
    Key("T", "RAND", "<>", extended="RND", graphic="▞"),
    Key("Y", "RETURN", ">=", extended="STR$", graphic="▚"),
    Key("U", "IF", "$", extended="CHR$"),
    Key("I", "INPUT", "(", extended="CODE"),
    Key("O", "POKE", ")", extended="PEEK"),
    Key("P", "PRINT", '"', extended="TAB"),
    Key("A", "NEW", "STOP", extended="ASN", graphic="▒"),
    Key("S", "SAVE", "LPRINT", extended="ACS", graphic="\U0001fb8e"),
    Key("D", "DIM", "SLOW", extended="ATN", graphic="\U0001fb8f"),
    Key("F", "FOR", "FAST", extended="SGN", graphic="\U0001fb92"),
    Key("G", "GOTO", "LLIST", extended="ABS", graphic="\U0001fb91"),
    Key("H", "GOSUB", "**", extended="SQR", graphic="\U0001fb90"),
    Key("J", "LOAD", "-", extended="VAL"),
    Key("K", "LIST", "+", extended="LEN"),
    Key("L", "LET", "=", extended="USR"),
    Key("ENTER", "", "FUNCTION"),
    Key("SHIFT"),
    Key("Z", "COPY", ":", extended="LN"),
    Key("X", "CLEAR", ";", extended="EXP"),
    Key("C", "CONT", "?", extended="AT"),
    Key("V", "CLS", "/"),
    Key("B", "SCROLL", "*", extended="INKEY$"),
    Key("N", "NEXT", "<", extended="NOT"),
    Key("M", "PAUSE", ">", extended="PI"),
    Key(".", "", ","),
    Key("SPACE", "", "£"),
)

# Keyed by `Model.dialect`.
KEYBOARDS: dict[str, Keyboard] = {
    "48k": _SPECTRUM,
    "128k": _SPECTRUM,
    "ts2068": _TS2068,
    "zx80": _ZX80,
    "zx81": _ZX81,
}
