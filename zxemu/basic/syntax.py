"""Tokenising a line by reading it with the dialect's grammar, which also checks its syntax."""

from collections.abc import Iterable
from dataclasses import dataclass

from zxemu.basic.dialects import Dialect
from zxemu.basic.escapes import USUAL_STYLE, VERBATIM, Style, TextError, unescape
from zxemu.basic.expressions import NUMBER, STRING, Expressions
from zxemu.basic.grammar import COLOUR_KEYWORDS
from zxemu.basic.lines import header_bytes
from zxemu.basic.numbers import NUMBER_BYTES
from zxemu.basic.scanner import LARGEST_PROGRAM_BYTES, WORD, Choices, Names

_MOST_READINGS = 200  # of one statement
_MOST_CHARACTERS_REREAD = 50_000  # in those readings


class _Statements(Expressions):
    def line(self) -> None:
        if self.text.lstrip().startswith(VERBATIM):
            self.position = self.text.index(VERBATIM) + 1
            self.copy(len(self.text.rstrip()) - self.position)
            return
        while self.peek():
            self.check_size()
            if not (self.dialect.is_spectrum and self.accept(":")):
                self._likeliest_statement()

    def _likeliest_statement(self) -> None:
        start = self.mark()
        self.choices = Choices()
        errors: list[TextError] = []
        characters = 0
        while not errors or (len(errors) < _MOST_READINGS and self.choices.advance()):
            self.return_to(start)
            try:
                return self._statement()
            except TextError as error:
                errors.append(error)
                characters += error.offset - start[0]
                if characters > _MOST_CHARACTERS_REREAD:
                    break
        raise max(errors, key=lambda error: error.offset)

    def _statement(self) -> None:
        keyword = self.longest(self.dialect.statements)
        if keyword is None:
            raise self.unexpected(f"a statement of {self.dialect.title}, such as LET or PRINT")
        self.accept(keyword)
        if keyword == "REM":
            return self._remark()
        start = self.mark()
        first_letter = self.peek() if keyword == "FOR" else ""
        errors = []
        for pattern in self.dialect.statements[keyword].split("|"):
            try:
                self.follow(pattern)
                if keyword == "FOR":
                    self.assigned.append(first_letter)
                if keyword == "IF" or self._at_end():
                    return None
                raise self.unexpected(f"the end of the {keyword} statement")
            except TextError as error:
                errors.append(error)
                self.return_to(start)
        raise max(errors, key=lambda error: error.offset)

    def _at_end(self) -> bool:
        return not self.peek() or (self.dialect.is_spectrum and self.peek() == ":")

    def _remark(self) -> None:
        self.text = self.text.replace("\t", " ")
        self.position += self.text.startswith(" ", self.position)  # the one that LIST adds
        self.copy(max(0, len(self.text.rstrip()) - self.position))

    # The items that patterns name.

    def variable(self) -> str:
        name, kind = self.reference()
        self.assigned.append(name)
        return kind

    def variables(self) -> None:
        self.separated(self.variable)

    def assignment(self) -> None:
        kind = self.variable()
        self.expect("=")
        self.expression(kind)

    def array(self) -> str:
        self.assigned.append(self.letter())
        return STRING if self.accept("$") else NUMBER

    def strings(self) -> None:
        self.separated(lambda: self.expression(STRING))

    def register_pairs(self) -> None:
        self.separated(lambda: self.follow("n , n"), ";")

    def definition(self) -> None:
        kind = self.array()
        self.expect("(")
        if not self.sees(")"):
            self.separated(self._parameter)
        self.follow(f") = {kind}")

    def _parameter(self) -> None:
        self.array()
        self.hide(bytes(NUMBER_BYTES))  # room for the argument

    def colours(self) -> None:
        while keyword := self.keyword_or_name(COLOUR_KEYWORDS, "item"):
            self.accept(keyword)
            self.expression(NUMBER)
            if not self.accept(","):
                self.expect(";")

    def print_items(self) -> None:
        self._items(is_input=False)

    def input_items(self) -> None:
        self._items(is_input=True)

    def _items(self, is_input: bool) -> None:
        separators = ";,'" if self.dialect.is_spectrum else ";,"
        while not self._at_end() and self.peek() != ")":
            self.check_size()
            if self.peek() not in separators:
                self._item(is_input)
            if not any(self.accept(separator) for separator in separators):
                return

    def _item(self, is_input: bool) -> None:
        keywords = ("AT", "TAB", *COLOUR_KEYWORDS, *(["LINE"] if is_input else []))
        if keyword := self.keyword_or_name(keywords, "item"):
            self.accept(keyword)
            self.follow({"AT": "n , n", "LINE": "variable"}.get(keyword, "n"))
        elif self.dialect.is_spectrum and self.accept("#"):
            self.expression(NUMBER)
        elif is_input and self.accept("("):
            self.follow("print_items )")
        elif is_input and WORD.match(self.peek()) and not self._starts_function():
            self.variable()
        else:
            self.expression()

    def _starts_function(self) -> bool:
        return bool(self.keyword_or_name((*self.dialect.functions, "NOT", "FN"), "operand"))

    def anything(self) -> None:
        """The rest of a statement whose syntax belongs to an add-on."""
        while not self._at_end():
            self.check_size()
            word = WORD.match(self.text, self.position)
            keyword = self.longest(self.dialect.tokens)
            if self.peek() == '"':
                self.string()
            elif keyword and (not word or len(word[0]) <= len(keyword)):
                self.accept(keyword)
            elif not self.number():
                self.copy(len(word[0]) if word else 1)


@dataclass(frozen=True)
class Reading:
    """What became of the text of one line."""

    body: bytes
    assigned: tuple[str, ...]
    had_doubts: bool  # it might be read otherwise with other names known
    error: TextError | None


def read_line(text: str, dialect: Dialect, names: Names, style: Style) -> Reading:
    try:
        plain, offsets = unescape(text, dialect, style)
    except TextError as error:
        return Reading(b"", (), False, error)
    reader = _Statements(plain, dialect, names)
    failure = None
    try:
        reader.line()
    except TextError as error:
        failure = TextError(offsets[error.offset], error.message)
    except RecursionError:
        failure = TextError(offsets[reader.position], "the expression is nested too deeply.")
    if not failure and not dialect.has_line_lengths and dialect.newline in reader.output:
        offset = max(text.find("\\76"), 0)
        failure = TextError(offset, "a ZX80 line cannot hold byte 76 (hex), which would end it.")
    return Reading(bytes(reader.output), tuple(reader.assigned), reader.had_doubts, failure)


def read_lines(texts: list[str], dialect: Dialect, known: Iterable[str] = ()) -> list[Reading]:
    """Read a program's lines, settling doubtful words by the variables that any of them assign."""
    names = Names(known)
    first = [read_line(text, dialect, names, USUAL_STYLE) for text in texts]
    return _settled(texts, first, dialect, names, USUAL_STYLE)


def read_program(texts: list[str], dialect: Dialect, style: Style) -> list[Reading]:
    """As read_lines, but it stops short once the lines are more than any machine holds."""
    names = Names()
    first: list[Reading] = []
    size_bytes = 0
    for text in texts:
        first.append(read_line(text, dialect, names, style))
        size_bytes += header_bytes(dialect) + len(first[-1].body) if text else 0
        if size_bytes > LARGEST_PROGRAM_BYTES:
            break
    return _settled(texts, first, dialect, names, style)


def _settled(
    texts: list[str], first: list[Reading], dialect: Dialect, known: Names, style: Style
) -> list[Reading]:
    names = Names([*known.spelled, *(name for reading in first for name in reading.assigned)])
    return [
        read_line(text, dialect, names, style) if reading.had_doubts else reading
        for text, reading in zip(texts, first, strict=False)
    ]


def tokenise_line(text: str, dialect: Dialect, known: Iterable[str] = ()) -> bytes:
    """The bytes for a line's statements, without its number or newline. Raises TextError.

    `known` names the variables that are assigned elsewhere.
    """
    (reading,) = read_lines([text], dialect, tuple(known))
    if reading.error:
        raise reading.error
    return reading.body
