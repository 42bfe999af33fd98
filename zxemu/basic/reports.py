"""Report codes and messages, in the order of their numbers.

The ZX80 and ZX81 show only the code; their messages here borrow the Spectrum's wording.
"""

SPECTRUM = {
    "0": "OK",
    "1": "NEXT without FOR",
    "2": "Variable not found",
    "3": "Subscript wrong",
    "4": "Out of memory",
    "5": "Out of screen",
    "6": "Number too big",
    "7": "RETURN without GOSUB",
    "8": "End of file",
    "9": "STOP statement",
    "A": "Invalid argument",
    "B": "Integer out of range",
    "C": "Nonsense in BASIC",
    "D": "BREAK - CONT repeats",
    "E": "Out of DATA",
    "F": "Invalid file name",
    "G": "No room for line",
    "H": "STOP in INPUT",
    "I": "FOR without NEXT",
    "J": "Invalid I/O device",
    "K": "Invalid colour",
    "L": "BREAK into program",
    "M": "RAMTOP no good",
    "N": "Statement lost",
    "O": "Invalid stream",
    "P": "FN without DEF",
    "Q": "Parameter error",
    "R": "Tape loading error",
}

SPECTRUM_128 = SPECTRUM | {
    "S": "Unknown report",  # the ROM leaves this number out
    "a": "MERGE error",
    "b": "Wrong file type",
    "c": "CODE error",
    "d": "Too many brackets",
    "e": "File already exists",
    "f": "Invalid name",
    "g": "File does not exist",
    "h": "File does not exist",
    "i": "Invalid device",
    "j": "Invalid baud rate",
    "k": "Invalid note name",
    "l": "Number too big",
    "m": "Note out of range",
    "n": "Out of range",
    "o": "Too many tied notes",
}

TS2068 = SPECTRUM | {"K": "Invalid color", "S": "Missing LROS"}

ZX81 = {code: SPECTRUM[code] for code in "0123456789ABCDEF"} | {
    "8": "INPUT as a direct command",
    "E": "Unknown report",
}

ZX80 = {code: ZX81[code] for code in "0123456789"}

NOT_ERRORS = ("0", "9")  # OK and STOP
