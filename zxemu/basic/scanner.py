"""A cursor over the text of a line, which writes bytes as it reads keywords, names and literals.

A run of letters can be read in several ways: SCORE is a name, or it is SC OR E. The scanner
ranks the readings, and `Choices` steps to the next whenever the statement makes no sense.
"""

import re
from collections.abc import Iterable
from functools import cache

from zxemu.basic.dialects import Dialect
from zxemu.basic.escapes import TextError, character_codes, raw, raw_code, spellings
from zxemu.basic.lines import control_length
from zxemu.basic.numbers import LITERAL, NUMBER_BYTES, literal_bytes, value_bytes

LARGEST_PROGRAM_BYTES = 0xFFFF
WORD = re.compile("[A-Za-z][A-Za-z0-9]*")

_NEXT_WORD = re.compile(r"\s+([A-Za-z0-9]+)")
_BINARY = re.compile(r"0[xX]([0-9A-Fa-f]+)|(?:[01](?:\s*[01])*)?")
_LONGEST_DOUBTFUL_NAME = 255  # a longer word is just a name, and takes in no more words
_DIGITS = frozenset("0123456789")
_ZX80_LARGEST = 32767
_AFTER_A_NAME = ("AND", "OR", "THEN", "TO", "STEP", "LINE", "CODE", "DATA", "SCREEN$")
_SYNONYMS = (
    ("GO TO", "GOTO"),
    ("GO SUB", "GOSUB"),
    ("RANDOMIZE", "RANDOMISE", "RAND"),
    ("CONTINUE", "CONT"),
    ("↑", "^", "**"),
)


@cache
def pattern_for(symbol: str, dialect: Dialect) -> re.Pattern[str]:
    """What matches a keyword or a sign: any case, any spacing, any synonym, or its escape."""
    forms = next((group for group in _SYNONYMS if symbol in group), (symbol,))
    code = dialect.tokens.get(symbol)
    if code is None and len(symbol) > 1 and symbol not in dialect.functions:
        return re.compile("(?!)")
    patterns = [r"\s*".join(map(re.escape, re.findall(r"[A-Z]+|\S", form))) for form in forms]
    if code is not None:
        patterns.append(raw(code))
        if dialect.is_spectrum and code in dialect.characters and code < 0x80:
            patterns.append(re.escape(dialect.characters[code]))  # the TS2068's { | } ~ ©
    return re.compile("|".join(patterns), re.IGNORECASE | re.ASCII)


class Names:
    """The variables that a program is known to assign."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.spelled = frozenset(names)
        self.folded = frozenset(name.replace(" ", "").upper() for name in self.spelled)


class Choices:
    """Which reading to take at each doubtful word of one statement."""

    def __init__(self) -> None:
        self._taken: dict[tuple[int, str], int] = {}
        self._met: dict[tuple[int, str], int] = {}

    def take(self, place: tuple[int, str], count: int) -> int:
        self._met.setdefault(place, count)
        return self._taken.setdefault(place, 0)

    def advance(self) -> bool:
        """Move to the next combination, changing the last word first. False if none is left."""
        while self._met:
            place, count = self._met.popitem()
            if self._taken[place] + 1 < count:
                self._met[place] = count
                self._taken[place] += 1
                return True
            del self._taken[place]
        return False


class Scanner:
    def __init__(self, text: str, dialect: Dialect, names: Names) -> None:
        self.text = text
        self.dialect = dialect
        self.names = names
        self.position = 0
        self.output = bytearray()
        self.assigned: list[str] = []
        self.choices = Choices()
        self.had_doubts = False
        self._codes = character_codes(dialect)

    def mark(self) -> tuple[int, int, int]:
        return self.position, len(self.output), len(self.assigned)

    def return_to(self, mark: tuple[int, int, int]) -> None:
        self.position = mark[0]
        del self.output[mark[1] :], self.assigned[mark[2] :]

    def check_size(self) -> None:
        if len(self.output) > LARGEST_PROGRAM_BYTES:
            limit = f"no machine holds more than {LARGEST_PROGRAM_BYTES} bytes"
            raise TextError(self.position, f"the line is too large: {limit}.")

    def peek(self) -> str:
        """The next character that matters. Spaces are dropped; escaped controls are kept."""
        while character := self.text[self.position : self.position + 1]:
            code = raw_code(character)
            if character.isspace():
                self.position += 1
            elif code is not None and (length := control_length(code, self.dialect)):
                self.copy(length)
            else:
                break
        return character

    def copy(self, length: int) -> None:
        """Store characters as they stand."""
        for character in self.text[self.position : self.position + length]:
            if character not in self._codes:
                shown = character if character.isprintable() else f"U+{ord(character):04X}"
                raise TextError(self.position, f"{self.dialect.title} has no character {shown}.")
            self.output.append(self._codes[character])
            self.position += 1

    def sees(self, symbol: str) -> re.Match[str] | None:
        self.peek()
        return pattern_for(symbol, self.dialect).match(self.text, self.position)

    def longest(self, symbols: Iterable[str]) -> str | None:
        """Which of the keywords or signs comes next."""
        seen = self._all_seen(symbols)
        return seen[0] if seen else None

    def accept(self, symbol: str) -> bool:
        if match := self.sees(symbol):
            self.position = match.end()
            if symbol in self.dialect.tokens:
                self.output.append(self.dialect.tokens[symbol])
            else:
                self.output += bytes(self._codes[character] for character in symbol)
        return bool(match)

    def expect(self, symbol: str) -> None:
        if not self.accept(symbol):
            raise self.unexpected(symbol if symbol[0].isalpha() else f'"{symbol}"')

    def unexpected(self, wanted: str) -> TextError:
        character = self.peek()
        word = WORD.match(self.text, self.position)
        code = raw_code(character)
        found = word[0] if word else character if code is None else self._spelling(code)
        found = "a string" if found == '"' else f'"{found}"' if found else "the end of the line"
        return TextError(self.position, f"expected {wanted}, but found {found}.")

    def keyword_or_name(self, keywords: Iterable[str], kind: str) -> str | None:
        """The keyword to read here, or None to read a name or whatever else is there."""
        seen = self._all_seen(keywords)
        word = WORD.match(self.text, self.position)
        if not seen or not word:
            return seen[0] if seen else None
        readings = [None, *seen] if self._is_name(word[0], seen) else [*seen, None]
        return readings[self._choose(kind, len(readings))]

    def name(self) -> str:
        """Read a variable's name, which may hold spaces, or may run on into a keyword."""
        self.peek()
        word = WORD.match(self.text, self.position)
        if not word:
            raise self.unexpected("a variable")
        ends = self._name_ends(word)
        end = ends[self._choose("name", len(ends))] if len(ends) > 1 else ends[0]
        name = " ".join(self.text[self.position : end].split())
        self.output += bytes(self._codes[character] for character in name)
        self.position = end
        return name

    def sees_name(self) -> bool:
        """Whether a word comes next, other than a keyword in capitals that is never assigned."""
        self.peek()
        word = WORD.match(self.text, self.position)
        if word and word[0].isupper() and self._is_keyword(word[0]):
            self.had_doubts = True
            return word[0] in self.names.folded
        return bool(word)

    def letter(self) -> str:
        letter = self.peek()
        if not WORD.match(letter):
            raise self.unexpected("a letter")
        self.copy(1)
        return letter

    def string(self) -> None:
        start = self.position
        self.copy(1)
        while (end := self.text.find('"', self.position)) >= 0:
            self.copy(end - self.position)
            if not self.text.startswith('""', end) or self.dialect.name == "zx80":
                self.copy(1)
                return
            if not self.accept('""'):  # the ZX81 has a token for a quote in a string
                self.copy(2)
        raise TextError(start, "this string has no closing quote.")

    def number(self) -> bool:
        """Read a literal, if there is one."""
        self.peek()
        match = LITERAL.match(self.text, self.position)
        if not match:
            return False
        if self.dialect.number_marker is None:
            digits = match[0].lstrip("0")[:6] or "0"
            if not match[0].isdigit() or int(digits) > _ZX80_LARGEST:
                raise TextError(self.position, f"ZX80 numbers are whole, up to {_ZX80_LARGEST}.")
            self.copy(len(match[0]))
            return True
        try:
            value = literal_bytes(match[0], self.dialect)
        except OverflowError:
            raise TextError(self.position, f"{match[0]} is beyond the range of numbers.") from None
        self.copy(len(match[0]))
        self.hide(value)
        return True

    def binary_number(self) -> None:
        self.peek()
        match = _BINARY.match(self.text, self.position)
        assert match
        digits = "".join(match[0].split())
        value = int(match[1], 16) if match[1] else int(digits or "0", 2)
        if value > 0xFFFF:
            raise TextError(self.position, "BIN takes at most 16 bits.")
        self.output += digits.encode()
        self.position = match.end()
        self.hide(value_bytes(value, self.dialect))

    def hide(self, value: bytes) -> None:
        """Store the hidden form of a number, unless an escape gives it."""
        marker = self.dialect.number_marker
        assert marker is not None
        if self.peek() == raw(marker):
            self.copy(1 + NUMBER_BYTES)
        else:
            self.output += bytes([marker]) + value

    def _spelling(self, code: int) -> str:
        return self.dialect.keywords.get(code) or spellings(self.dialect, False)[code]

    def _all_seen(self, symbols: Iterable[str]) -> list[str]:
        self.peek()
        ends = {
            symbol: match.end()
            for symbol in symbols
            if (match := pattern_for(symbol, self.dialect).match(self.text, self.position))
        }
        return sorted(ends, key=lambda symbol: -ends[symbol])

    def _choose(self, kind: str, count: int) -> int:
        self.had_doubts = True
        return self.choices.take((self.position, kind), count)

    def _is_name(self, word: str, keywords: list[str]) -> bool:
        """Whether a word that starts like a keyword is more likely to be a name."""
        if self.text.startswith("$", self.position + len(word)):
            return False
        if word.upper() in keywords:
            return word in self.names.spelled
        rests = (word[len(keyword) + (keyword == "FN") :] for keyword in keywords)
        return word.upper() in self.names.folded or not any(map(self._falls_apart, rests))

    def _name_ends(self, word: re.Match[str]) -> list[int]:
        """Where the name might end, likeliest first."""
        start, end = word.span()
        if end - start > _LONGEST_DOUBTFUL_NAME:
            return [end]
        followers = [pattern_for(keyword, self.dialect) for keyword in _AFTER_A_NAME]
        cuts = [
            at for at in range(start + 1, end) if any(f.match(self.text, at) for f in followers)
        ]
        joins = []
        while end - start < _LONGEST_DOUBTFUL_NAME and (more := _NEXT_WORD.match(self.text, end)):
            if self._is_keyword(word[0]) or self._is_keyword(more[1]):
                break
            joins.append(end := more.end())

        def is_known(at: int) -> bool:
            return "".join(self.text[start:at].split()).upper() in self.names.folded

        likely = [at for at in (*reversed(joins), word.end()) if is_known(at)]
        likely += [at for at in cuts if is_known(at) and self._falls_apart(word[0][at - start :])]
        return list(dict.fromkeys([*likely, word.end(), *cuts, *joins]))

    def _is_keyword(self, word: str) -> bool:
        return word.upper() in _keyword_words(self.dialect)

    def _falls_apart(self, word: str) -> bool:
        """Whether the word is made of nothing but keywords, known names and numbers."""
        if len(word) > _LONGEST_DOUBTFUL_NAME:
            return False
        word = word.upper()
        kinds = _keyword_words(self.dialect), self.names.folded, _DIGITS
        ends = {0}
        for start in range(len(word)):
            if start in ends:
                later = range(start + 1, len(word) + 1)
                ends |= {end for end in later for kind in kinds if word[start:end] in kind}
                if word.startswith("FN", start):
                    ends.add(start + 3)
        return len(word) in ends


@cache
def _keyword_words(dialect: Dialect) -> frozenset[str]:
    words = [re.sub("[ $#]", "", keyword) for keyword in dialect.tokens]
    return frozenset(word for word in words if word.isalpha()) | {"GO"}
