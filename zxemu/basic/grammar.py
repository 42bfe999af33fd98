"""What may follow each keyword. syntax.py reads these patterns.

A pattern is a list of items, and `|` divides alternatives. `n` is a numeric expression and `s` a
string one. Other lower-case items name methods of the reader. The rest stand for
themselves. A function's pattern starts with the type of its result.
"""


def _each(names: str, pattern: str) -> dict[str, str]:
    return {name.replace("_", " "): pattern for name in names.split()}


_COMMON_STATEMENTS = {
    **_each("NEW STOP RETURN CLS CLEAR REM", ""),
    **_each("RUN LIST", " | n"),
    "LET": "assignment",
    "IF": "n THEN",
    "FOR": "letter = n TO n | letter = n TO n STEP n",
    "NEXT": "letter",
    "DIM": "array ( numbers )",
    "POKE": "n , n",
    "PRINT": "print_items",
    "INPUT": "variable",
}

ZX80_STATEMENTS = {
    **_COMMON_STATEMENTS,
    **_each("CONTINUE LOAD SAVE", ""),
    **_each("GO_TO GO_SUB", "n"),
    "RANDOMISE": " | n",
    "FOR": "letter = n TO n",
    "DIM": "letter ( n )",
}

ZX81_STATEMENTS = {
    **_COMMON_STATEMENTS,
    **_each("CONT SLOW FAST SCROLL COPY", ""),
    **_each("GOTO GOSUB PAUSE", "n"),
    **_each("RAND LLIST", " | n"),
    **_each("PLOT UNPLOT", "n , n"),
    **_each("LOAD SAVE", "s"),
    "LPRINT": "print_items",
}

COLOUR_KEYWORDS = ("INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER")

# Interface 1, disk systems and the 128K's RAM disk each have a syntax of their own.
_DEVICE = "* anything | ! anything"
_LOADED = f"s | s SCREEN$ | s CODE | s CODE n | s CODE n , n | s DATA array ( ) | {_DEVICE}"

SPECTRUM_STATEMENTS = {
    **_COMMON_STATEMENTS,
    **_each("CONTINUE COPY", ""),
    **_each("GO_TO GO_SUB PAUSE BORDER CLOSE_#", "n"),
    **dict.fromkeys(COLOUR_KEYWORDS, "n"),
    **_each("RANDOMIZE RESTORE", " | n"),
    **_each("BEEP OUT", "n , n"),
    **_each("LIST LLIST", " | n | # n | # n , n | # n ; n"),
    **_each("LOAD VERIFY", _LOADED),
    **_each("CAT FORMAT MOVE ERASE OPEN_#", "anything"),
    "SAVE": f"s | s LINE n | s SCREEN$ | s CODE n , n | s DATA array ( ) | {_DEVICE}",
    "MERGE": f"s | {_DEVICE}",
    "CLS": " | #",
    "CLEAR": " | n | #",
    "PLOT": "colours n , n",
    "DRAW": "colours n , n | colours n , n , n",
    "CIRCLE": "colours n , n , n",
    "LPRINT": "print_items",
    "INPUT": "input_items",
    "READ": "variables",
    "DATA": "expressions",
    "DEF FN": "definition",
}

SPECTRUM_128_STATEMENTS = {
    **SPECTRUM_STATEMENTS,
    "SPECTRUM": "",
    "PLAY": "strings",
    "COPY": "anything",  # the +3 copies files
}

TS2068_STATEMENTS = {
    **SPECTRUM_STATEMENTS,
    "ON ERR": "GO_TO n | CONTINUE | RESET",
    "SOUND": "register_pairs",
    "DELETE": "n , n | n , | , n | ,",
    "RESET": "anything",
}

# The ZX80 has no tokens for these: they are spelled out.
ZX80_FUNCTIONS = {
    **_each("PEEK RND USR ABS", "n ( n )"),
    **_each("CHR$ STR$", "s ( n )"),
    "CODE": "n ( s )",
    "TL$": "s ( s )",
}

ZX81_FUNCTIONS = {
    **_each("SIN COS TAN ASN ACS ATN LN EXP INT SQR SGN ABS PEEK USR", "n number_operand"),
    **_each("CODE VAL LEN", "n string_operand"),
    **_each("STR$ CHR$", "s number_operand"),
    **_each("RND PI", "n"),
    "INKEY$": "s",
}

SPECTRUM_FUNCTIONS = {
    **ZX81_FUNCTIONS,
    **_each("POINT ATTR", "n ( n , n )"),
    "SCREEN$": "s ( n , n )",
    "VAL$": "s string_operand",
    "IN": "n number_operand",
    "USR": "n operand",
    "BIN": "n binary_number",
    "INKEY$": "s stream",
}

TS2068_FUNCTIONS = {**SPECTRUM_FUNCTIONS, "STICK": "n ( n , n )", "FREE": "n"}
