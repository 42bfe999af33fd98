"""Reading expressions and variables, with the ROM's check that numbers and strings do not mix."""

from collections.abc import Callable

from zxemu.basic.escapes import TextError
from zxemu.basic.scanner import Scanner

NUMBER, STRING = "n", "s"

_TYPE_NAMES = {NUMBER: "a number", STRING: "a string"}
_COMPARISON, _FUNCTION = 5, 16
_PRIORITIES = {"OR": 2, "AND": 3, "+": 6, "-": 6, "*": 8, "/": 8, "↑": 10, "**": 10}
_PRIORITIES |= dict.fromkeys(("=", "<", ">", "<=", ">=", "<>"), _COMPARISON)
_PREFIX_PRIORITIES = {"NOT": 4, "-": 9}


class Expressions(Scanner):
    def follow(self, pattern: str) -> None:
        """Read one alternative of a pattern from grammar.py."""
        for item in pattern.split():
            if item in (NUMBER, STRING):
                self.expression(item)
            elif item.islower():
                getattr(self, item)()
            else:
                self.expect(item.replace("_", " "))

    def separated(self, read_item: Callable[[], object], separator: str = ",") -> None:
        read_item()
        while self.accept(separator):
            read_item()

    def expression(self, wanted: str | None = None, above_priority: int = 0) -> str:
        """Read an expression and return its type."""
        self.check_size()
        self.peek()
        start = self.position
        kind = self._operand()
        while (sign := self._operator()) and _PRIORITIES[sign] > above_priority:
            is_comparison = _PRIORITIES[sign] == _COMPARISON
            if kind == STRING and not is_comparison and sign not in ("+", "AND"):
                raise TextError(self.position, f"{sign} cannot follow a string.")
            self.accept(sign)
            self.expression(NUMBER if sign == "AND" else kind, _PRIORITIES[sign])
            kind = NUMBER if is_comparison else kind
        if wanted and kind != wanted:
            raise TextError(
                start, f"expected {_TYPE_NAMES[wanted]}, but found {_TYPE_NAMES[kind]}."
            )
        return kind

    def reference(self) -> tuple[str, str]:
        """Read a variable with its subscripts. Returns its name and its type."""
        self.peek()
        start = self.position
        name = self.name()
        is_string = self.accept("$")
        if len(name) > 1 and (is_string or self.sees("(")):
            raise TextError(
                start,
                f"{name}{'$' * is_string} is not a function of {self.dialect.title}, "
                "and the name of a string or an array is one letter.",
            )
        if is_string:
            self._slices()
        elif self.accept("("):
            self.follow("numbers )")
        return name, STRING if is_string else NUMBER

    def numbers(self) -> None:
        self.separated(lambda: self.expression(NUMBER))

    def expressions(self) -> None:
        self.separated(self.expression)

    def operand(self) -> None:
        self.expression(None, _FUNCTION)

    def number_operand(self) -> None:
        self.expression(NUMBER, _FUNCTION)

    def string_operand(self) -> None:
        self.expression(STRING, _FUNCTION)

    def stream(self) -> None:
        if self.accept("#"):
            self.number_operand()

    def _operator(self) -> str | None:
        if self.peek() in ("", ",", ";", ":", ")"):
            return None
        other_power = "**" if self.dialect.is_spectrum else "↑"
        return self.longest(sign for sign in _PRIORITIES if sign != other_power)

    def _operand(self) -> str:
        kind = self._unsliced_operand()
        if kind == STRING:
            self._slices()
        return kind

    def _unsliced_operand(self) -> str:
        if self.peek() == '"':
            self.string()
            return STRING
        if self.number():
            return NUMBER
        if self.accept("("):
            kind = self.expression()
            self.expect(")")
            return kind
        if self.dialect.is_spectrum and self.accept("+"):
            return self._operand()
        functions = self.dialect.functions
        keyword = self.keyword_or_name((*functions, *_PREFIX_PRIORITIES, "FN"), "operand")
        if keyword is None:
            if not self.sees_name():
                raise self.unexpected("a value")
            return self.reference()[1]
        self.accept(keyword)
        if keyword in _PREFIX_PRIORITIES:
            return self.expression(NUMBER, _PREFIX_PRIORITIES[keyword])
        if keyword == "FN":
            return self._call()
        kind, _, arguments = functions[keyword].partition(" ")
        self.follow(arguments)
        return kind

    def _call(self) -> str:
        self.letter()
        kind = STRING if self.accept("$") else NUMBER
        self.expect("(")
        if not self.sees(")"):
            self.expressions()
        self.expect(")")
        return kind

    def _slices(self) -> None:
        while self.dialect.name != "zx80" and self.accept("("):
            self.separated(self._range)
            self.expect(")")

    def _range(self) -> None:
        if not self.sees(")") and not self.keyword_or_name(["TO"], "range"):
            self.expression(NUMBER)
        if self.accept("TO") and not self.sees(")"):
            self.expression(NUMBER)
