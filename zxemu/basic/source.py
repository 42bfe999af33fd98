"""From the bytes of a text file to its numbered lines: encodings, titles, comments and wrapping."""

import re
from functools import cache
from itertools import pairwise

from zxemu.basic.dialects import DIALECTS
from zxemu.basic.labels import LABEL_NAME, Numbering, label_at, label_defined
from zxemu.basic.rows import DIRECTIVE, NUMBERED, Row, SourceLine, code_of, has_continuation_mark
from zxemu.basic.scanner import pattern_for
from zxemu.errors import FormatError
from zxemu.formats.text import decoded

_LARGEST_LISTING_BYTES = 4 << 20
_LONGEST_LINE_CHARACTERS = 600_000  # room for a REM of 48K in which every byte is \{RANDOMIZE}
_MOST_ROWS = 100_000
_NARROWEST_WRAP = 20
_CONVINCING_CUTS = 3
_USUAL_WIDTHS = (32, 40, 64, 72, 80, 132)
_LABEL_USE = re.compile(rf"[^\s0-9]\s*+@({LABEL_NAME})")
_GUESSES = {0: "No space is", 1: "One space is"}
_NUMBERED_ESCAPE = re.compile(r"[0-9]+\s*\\")
_COMMENT = re.compile(r"\s*(#|```)")


def decode(data: bytes, name: str) -> str:
    if len(data) > _LARGEST_LISTING_BYTES:
        limit = f"The limit is {_LARGEST_LISTING_BYTES >> 20} MB."
        raise FormatError(f"{name}: is too large to be a BASIC listing. {limit}")
    text = decoded(data)
    if text is None:
        raise FormatError(f"{name}: is not text. Save the listing as UTF-8.")
    return text


def source_lines(data: bytes, name: str) -> list[SourceLine]:
    """Every directive and BASIC line. Stray rows are kept, so that they can be refused."""
    texts = re.split(r"\r\n|[\r\n\f\x85\u2028]", decode(data, name))
    rows = [Row(number, text) for number, text in enumerate(texts, 1) if text.strip()]
    if len(rows) > _MOST_ROWS:
        raise FormatError(f"{name}: is too long to be a listing. The limit is {_MOST_ROWS} rows.")
    if all(row.text[-1].isspace() for row in rows):  # padding, which hides the width
        rows = [Row(row.number, row.text.rstrip()) for row in rows]
    if _uses_labels([row.text for row in rows if not _is_aside(row.text)]):
        # With no numbers to go by, neither a title nor wrapping can be told.
        return _numbered(_joined(rows, _Wrapping([], texts, name), name), name)
    rows = _without_title(rows)
    wrapping = _Wrapping([row for row in rows if not _is_aside(row.text)], texts, name)
    return _joined(rows, wrapping, name)


def _joined(rows: list[Row], wrapping: "_Wrapping", name: str) -> list[SourceLine]:
    lines: list[SourceLine] = []
    open_line = None
    for row in rows:
        if open_line and (wrapping.cut_an_escape(open_line) or open_line.take_continuation_mark()):
            open_line.add(row)
        elif open_line and (separator := wrapping.separator(open_line, row)) is not None:
            open_line.add(row, separator)
        elif _is_aside(row.text):
            lines += [SourceLine(row)] if DIRECTIVE.match(row.text) else []
            open_line = None
        else:
            lines.append(open_line := SourceLine(row))
        if open_line and open_line.length > _LONGEST_LINE_CHARACTERS:
            message = f"this line is too long: the limit is {_LONGEST_LINE_CHARACTERS} characters."
            raise FormatError(open_line.complaint(name, 0, message))
    return lines


def _uses_labels(texts: list[str]) -> bool:
    """Among numbered lines, a label that nothing uses is more likely a title, such as @author:."""
    defined = set(filter(None, map(label_defined, texts)))
    if not defined or not any(map(_starts_line, texts)):
        return bool(defined)
    is_code = any(
        NUMBERED.match(text) or _statement_start().match(text.partition(":")[2])
        for text in texts
        if label_defined(text)
    )
    uses = (use for text in texts for use in _LABEL_USE.findall(code_of(text)))
    return is_code or any(label_at(use, 0, defined) for use in uses)


def _numbered(lines: list[SourceLine], name: str) -> list[SourceLine]:
    """The lines with their numbers and labels, without those that only define a label."""
    numbering = Numbering()
    labels: dict[str, int] = {}
    for line in lines:
        line.labels = labels
        if line.directive[0] == "program":
            numbering = Numbering()
        elif line.directive[0] is None:
            line.head = number, _ = numbering.take(line.text)
            if (label := label_defined(line.text)) in labels:
                message = f"the label @{label} is there twice. Rename one."
                raise FormatError(line.complaint(name, line.text.index("@"), message))
            labels.update({label: number} if label else {})
    return [line for line in lines if line.statements.strip() or not label_defined(line.text)]


def _is_aside(text: str) -> bool:
    return bool(_COMMENT.match(text) or DIRECTIVE.match(text))


@cache
def _statement_start() -> re.Pattern[str]:
    patterns = {
        pattern_for(keyword, dialect).pattern
        for dialect in DIALECTS.values()
        for keyword in dialect.statements
    }
    return re.compile(rf"\s*(?:\\\{{|\\00|{'|'.join(sorted(patterns))})", re.IGNORECASE)


def _starts_line(text: str) -> bool:
    number = NUMBERED.match(text)
    return bool(number and _statement_start().match(text, number.end()))


def _without_title(rows: list[Row]) -> list[Row]:
    """Drop the rows above the first BASIC line, apart from any that may be damaged lines."""
    first = next((at for at, row in enumerate(rows) if _starts_line(row.text)), None)
    if first is None:
        return [row for row in rows if NUMBERED.match(row.text) or _is_aside(row.text)] or rows
    first_number = _leading_number(rows[first].text)

    def is_title(text: str) -> bool:
        if _is_aside(text):
            return False
        if re.match(r"\s*[0-9]+(?![0-9]|[A-Za-z]\b|[-/.][0-9])", text):
            return _leading_number(text) >= first_number and not re.search('["=]', text)
        if re.match(r"\s*\S*[0-9] +[A-Z]{2}", text) and _starts_line("0 " + text.split(None, 1)[1]):
            return False  # a damaged number, such as l0
        keyword = _statement_start().match(text)
        return not (keyword and re.match(r'\s*(?:"|\w\$?\s*=)', text[keyword.end() :]))

    return [row for row in rows[:first] if not is_title(row.text)] + rows[first:]


def _leading_number(text: str) -> int:
    number = NUMBERED.match(text)
    return int(number[1][:9]) if number else 0


class _Wrapping:
    """Tells which rows go on from the row above, in a listing wrapped at a fixed width."""

    def __init__(self, rows: list[Row], texts: list[str], name: str) -> None:
        """`texts` are all the rows of the file, blank ones too."""
        self._name, self._texts = name, texts
        self._width = max((len(row.text.rstrip()) for row in rows), default=0)
        cuts = [
            (above.text, row.text)
            for above, row in pairwise(rows)
            if self._had_no_room(above.text, row.text) and not _starts_line(row.text)
        ]
        cut = [above for above, _ in cuts]
        gaps = [self._width - len(text) for text in cut]
        marked = [row.text for row in rows if has_continuation_mark(row.text)]
        self._has_no_marks = all(len(text) == self._width for text in marked) and any(
            len(text) == self._width and not has_continuation_mark(text) for text in cut
        )
        self._has_cuts = bool(gaps)
        # The longest row of any listing is full, so one cut proves little.
        self._is_evident = self._width in _USUAL_WIDTHS or len(gaps) > 1
        self._keeps_words = 2 * sum(gap > 1 for gap in gaps) >= len(gaps)
        # Wrapping between words fills a row only by chance, and leaves no space at a cut.
        is_never_short = len(gaps) >= _CONVINCING_CUTS and not any(gaps)
        self._is_by_column = is_never_short or any(
            len(above) == self._width and " " in (above[-1], below[0]) for above, below in cuts
        )

    def cut_an_escape(self, line: SourceLine) -> bool:
        """Whether the line so far ends in a backslash only because its row was full."""
        is_text = line.gist in ('"', "REM")
        return self._has_no_marks and is_text and has_continuation_mark(line.rows[-1][1].text)

    def separator(self, line: SourceLine, row: Row) -> str | None:
        """What stood between the line so far and this row, or None if the row is not part of it."""
        above = line.rows[-1][1].text
        if not self._has_cuts or not self._had_no_room(above, row.text):
            return None
        in_string, in_remark = line.gist == '"', line.gist == "REM"
        if self._stands_alone(row.text, line, in_string, in_remark):
            if in_remark and _NUMBERED_ESCAPE.match(row.text) and self._is_by_column:
                message = "the next row is taken for a new line, but may be part of a wrapped REM."
                line.warn(self._name, line.length, message)
            return None
        blanks = self._texts[line.rows[-1][1].number : row.number - 1]
        if self._keeps_words:
            is_known = above.endswith(" ")
            spaces = "" if is_known else " "
        else:  # an editor may have trimmed the row, and a long run of spaces can fill whole rows
            is_known = self._is_by_column and all(len(text) == self._width for text in blanks)
            spaces = " " * (self._width - len(above))
            spaces += "".join(text for text in blanks if len(text) == self._width)
        if not is_known and (in_string or in_remark):
            guess = _GUESSES.get(len(spaces), f"{len(spaces)} spaces are")
            what = "string" if in_string else "REM"
            line.warn(self._name, line.length, f"a {what} is wrapped here. {guess} assumed.")
        return spaces

    def _had_no_room(self, above: str, text: str) -> bool:
        return self._width >= _NARROWEST_WRAP and len(above) + len(text.split()[0]) >= self._width

    def _stands_alone(self, text: str, line: SourceLine, in_string: bool, in_remark: bool) -> bool:
        could_be_next = _leading_number(text) > _leading_number(line.rows[0][1].text)
        if in_string:  # which was cut just there, or lacks its closing quote
            return _starts_line(text) and could_be_next and text.count('"') % 2 == 0
        if _is_aside(text):
            return not re.match(r"\s*#\s*\w+\s*[;,]", text)  # a stream, as in PRINT #0;
        if in_remark:  # where no syntax check would catch a line that was joined on by mistake
            is_line = _starts_line(text) or re.match(r'\s*[0-9]+\s+\w+\$?\s*["=]', text)
            return not self._is_evident or (could_be_next and bool(is_line))
        after_number = r"\s+:" if self._is_evident else r"\s"
        is_numbered = could_be_next and re.match(rf"\s*[0-9]+{after_number}", text)
        return _starts_line(text) or bool(is_numbered)
