"""zmakebas's labels: `@loop:` names a line, `@loop` stands for its number, and lines need none."""

import re
from collections.abc import Container

LABEL_NAME = r"[!-9;-~]{1,64}"  # any printable ASCII but the space and the colon
_HEAD = re.compile(rf"\s*+(?:([0-9]{{1,9}})(?:\+([0-9]{{1,4}}))?)?\s*+(?:@({LABEL_NAME}):)?")
_FIRST_NUMBER, _STEP = 10, 2


def label_defined(text: str) -> str | None:
    head = _HEAD.match(text)
    return head[3] if head else None


def label_at(text: str, offset: int, labels: Container[str]) -> str | None:
    """The longest of the labels that stands at this offset and is not just the start of a word."""
    match = re.compile(LABEL_NAME).match(text, offset)
    run = match[0] if match else ""
    ends = (end for end in range(len(run), 0, -1) if not run[end : end + 1].isalnum())
    return next((run[:end] for end in ends if run[:end] in labels), None)


class Numbering:
    """Numbers lines as zmakebas does. A line may give its own number, and a step, as in 100+10."""

    def __init__(self) -> None:
        self._next = _FIRST_NUMBER
        self._step = _STEP

    def take(self, text: str) -> tuple[int, int]:
        """The line's number, and the offset of its statements."""
        head = _HEAD.match(text)
        assert head
        number = int(head[1] or self._next)
        self._step = max(int(head[2] or self._step), 1)
        self._next = number + (self._step if text[head.end() :].strip() else 0)
        return number, head.end()
