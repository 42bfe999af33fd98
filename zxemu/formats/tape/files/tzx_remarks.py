"""The TZX blocks that only inform: texts, groups, and the hardware that a tape is for."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from zxemu.formats.binary import Cursor, CutOff, counted
from zxemu.formats.tape.steering import Remark
from zxemu.formats.text import one_line

TEXT, ARCHIVE_INFO, HARDWARE = 0x30, 0x32, 0x33

# The facts of an archive information block, under the names that PZX gives them.
ARCHIVE_KEYS = {
    0: "Title", 1: "Publisher", 2: "Author", 3: "Year", 4: "Language", 5: "Type", 6: "Price",
    7: "Protection", 8: "Origin", 0xFF: "Comment",
}  # fmt: skip

_COMPUTER = 0
_COMPUTERS = {
    0x00: "16k", 0x01: "48k", 0x02: "48k", 0x03: "128k", 0x04: "plus2", 0x05: "plus2a",
    0x06: "tc2048", 0x07: "ts2068", 0x0C: "zx80", 0x0D: "zx81", 0x0E: "128k", 0x2A: "zx81",
}  # fmt: skip
# That a tape fails on an issue 1 48K, a Spanish 128K or a TS1500 says nothing of our models.
_VARIANTS = (0x02, 0x0E, 0x2A)
_RUNS, _USES_ITS_FEATURES, _RUNS_WITHOUT_THEM, _DOES_NOT_RUN = range(4)


def model_in(remarks: Iterable[bytes]) -> str | None:
    """The model that shows the tape at its best, according to its hardware blocks."""
    verdicts = {
        (_COMPUTERS[machine], verdict)
        for remark in remarks
        if remark[0] == HARDWARE
        for kind, machine, verdict in zip(remark[2::3], remark[3::3], remark[4::3], strict=True)
        if kind == _COMPUTER and machine in _COMPUTERS
        if verdict != _DOES_NOT_RUN or machine not in _VARIANTS
    }

    def judged(*wanted: int) -> list[str]:
        return [name for name in _COMPUTERS.values() if any((name, v) in verdicts for v in wanted)]

    if better := [name for name in judged(_USES_ITS_FEATURES) if name not in ("16k", "48k")]:
        return better[0]
    able, unable = judged(_RUNS, _USES_ITS_FEATURES, _RUNS_WITHOUT_THEM), judged(_DOES_NOT_RUN)
    if "48k" in able or ("16k" in able and "48k" not in unable):
        return "48k"
    if not able and "48k" in unable:
        able = [name for name in ("128k", "plus2", "plus2a") if name not in unable]
    return next(iter(able), None)


def hardware_block(model: str) -> bytes:
    model = "plus2a" if model == "plus3" else model
    machine = next(number for number, name in _COMPUTERS.items() if name == model)
    return bytes([HARDWARE, 1, _COMPUTER, machine, _USES_ITS_FEATURES])


def text_remark(text: bytes) -> Remark:
    return Remark(_text(text[:255]), bytes([TEXT]) + counted(text[:255], 1))


def archive_remark(facts: list[tuple[int, bytes]]) -> Remark:
    entries = [bytes([key]) + counted(text[:255], 1) for key, text in facts[:250]]
    body = bytes([len(entries)]) + b"".join(entries)
    return Remark(_archive_text(body), bytes([ARCHIVE_INFO]) + counted(body, 2))


def archive_facts(body: bytes) -> list[tuple[int, bytes]]:
    cursor, facts = Cursor(body, "its archive information"), []
    with suppress(CutOff):
        for _ in range(cursor.number(1)):
            facts.append((cursor.number(1), cursor.counted(1)))
    return facts


def _text(codes: bytes) -> str:
    return one_line(codes.decode("latin-1"))


def _archive_text(body: bytes) -> str:
    facts = (f"{ARCHIVE_KEYS.get(key, 'Note')}: {_text(text)}" for key, text in archive_facts(body))
    return one_line("; ".join(facts)) or "Archive information"


def _skipping(text: str, skip: Callable[[Cursor], object]) -> Callable[[Cursor], str]:
    def read(cursor: Cursor) -> str:
        skip(cursor)
        return text

    return read


def _message(cursor: Cursor) -> str:
    cursor.number(1)  # seconds to show it
    return f"Message: {_text(cursor.counted(1))}"


def _custom(cursor: Cursor) -> str:
    title = _text(cursor.take(16))
    cursor.counted(4)
    return f"Custom information: {title}"


# Each reads a block's body, and returns its description.
REMARKS: dict[int, Callable[[Cursor], str]] = {
    0x21: lambda cursor: f"Group: {_text(cursor.counted(1))}",
    0x22: lambda _: "End of group",
    0x28: _skipping("Menu of the tape's parts", lambda cursor: cursor.counted(2)),
    TEXT: lambda cursor: _text(cursor.counted(1)),
    0x31: _message,
    ARCHIVE_INFO: lambda cursor: _archive_text(cursor.counted(2)),
    HARDWARE: _skipping("Hardware information", lambda cursor: cursor.take(3 * cursor.number(1))),
    0x34: _skipping("Emulation information", lambda cursor: cursor.take(8)),
    0x35: _custom,
    0x40: _skipping("Snapshot (not used)", lambda cursor: (cursor.take(1), cursor.counted(3))),
    0x5A: _skipping("Start of a joined file", lambda cursor: cursor.take(9)),
}
