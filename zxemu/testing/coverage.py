"""The coverage of the listings and source files that tests run, summed over a whole suite."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from zxemu.errors import FormatError, ZxWarning
from zxemu.files import write_file
from zxemu.testing.artefacts import make_folder, shown_path

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine


class Coverage:
    def __init__(self) -> None:
        # A file, what its lines are called, and the runs of each row. Plain data, for xdist.
        self.records: list[tuple[str, str, dict[int, int]]] = []

    def follow(self, zx: "Machine") -> Callable[[], None]:
        """Count for the listing in the deck and the symbols' sources, until told to finish."""
        from zxemu.board.observers import EachFrame
        from zxemu.debug.coverage import by_file, rows_run
        from zxemu.machine.machine import board_of

        board, profile = board_of(zx), zx.debug.profile()
        in_deck: Path | None = None
        file: Path | None = None  # the same, safe from a change of the current folder

        def finish() -> None:
            profile.stop()
            if file and _is_listing(file, zx.model):
                rows = rows_run(file, board.model.dialect, profile.lines)
                self.records.append((str(file), "BASIC lines", rows))
            for source, rows in by_file(profile.source_lines).items():
                self.records.append((str(source.resolve()), "lines", rows))

        def notice_new_tape() -> None:
            nonlocal profile, in_deck, file
            if zx.tape.file != in_deck:
                finish()
                profile, in_deck = zx.debug.profile(), zx.tape.file
                file = in_deck.resolve() if in_deck else None

        board.outside.observers.append(EachFrame(notice_new_tape))
        return finish

    def save(self, file: Path) -> None:
        from zxemu.debug.coverage import lcov

        make_folder(file.parent)
        records = (lcov(source, runs) for (source, _), runs in self._by_file().items())
        write_file(file, "".join(records).encode())

    def summary(self) -> str:
        rows = [
            f"{file}: {sum(map(bool, runs.values()))} of {len(runs)} {lines} ran."
            for (file, lines), runs in self._by_file().items()
        ]
        return "\n".join(rows) or (
            "No BASIC listing was loaded, nor symbols with source lines, so there is no coverage."
        )

    def _by_file(self) -> dict[tuple[str, str], Counter[int]]:
        files: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
        for file, lines, runs in self.records:
            files[file, lines].update(runs)
        return {(shown_path(Path(at)), lines): files[at, lines] for at, lines in sorted(files)}


def _is_listing(file: Path, model: str) -> bool:
    from zxemu.formats.content import Listing
    from zxemu.formats.reading import read

    try:
        with warnings.catch_warnings(action="ignore", category=ZxWarning):
            content = read(file, model).content
        return isinstance(content, Listing) and content.data == file.read_bytes()  # not packed
    except (FormatError, OSError):  # the test has removed it
        return False
