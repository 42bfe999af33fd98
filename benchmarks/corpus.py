"""Open real programs with no options, and report the share that starts unaided.

    python benchmarks/corpus.py LIST.tsv FOLDER [--labels LABELS.tsv] [--only REGEX]

The list has a `name`, which is a path in the media folder, and a `note`, which starts with
"starts on MODEL" or "loads on MODEL" for a file that an earlier version ran. FOLDER gets contact
sheets and a table. A program can draw rubbish without any fault, so the sheets must be looked at:
LABELS has a `name`, a `verdict` and a `cause` for each file that the automatic verdict gets wrong
or cannot explain.
"""

import argparse
import csv
import re
import statistics
import time
import warnings
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageDraw

import zxemu
from zxemu.formats.reading import read
from zxemu.launch.audition.casting import foresee
from zxemu.launch.audition.trial import Trial
from zxemu.machine.machine import board_of
from zxemu.media.places import media_folder

STARTS, FAILS = "starts", "fails"
NOT_COUNTED = ("needs hardware", "part")  # hardware that zxemu lacks; loaded by another program
LOOK_SECONDS = (3, 30)
LONGEST_LOAD_SECONDS = 600
CELL, CAPTION_PIXELS, COLUMNS, ROWS = (176, 148), 24, 5, 8


@dataclass
class Result:
    name: str
    note: str
    setup: str
    verdict: str
    cause: str
    audition_seconds: float
    is_ordinary: bool  # the first choice stood
    pictures: list[Image.Image]


def rows_of(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


def picture_of(zx: zxemu.Machine) -> Image.Image:
    board = board_of(zx)
    return Image.fromarray(board.palette[board.picture()]).resize(CELL, Image.Resampling.BOX)


def run(name: str, note: str) -> Result:
    path = media_folder() / name
    zx, opened = zxemu.open(path), read(path)
    started = time.process_time()
    verdict, _ = foresee(opened, path)
    audition_seconds = time.process_time() - started
    board, (early_seconds, late_seconds) = board_of(zx), LOOK_SECONDS
    trial = Trial(board.fork())
    trial.run(late_seconds)
    zx.run(seconds=early_seconds)
    pictures = [picture_of(zx)]
    for _ in range(LONGEST_LOAD_SECONDS):
        if not board.z.deck.playing:
            break
        zx.run(seconds=1)
    zx.run(seconds=late_seconds - early_seconds)
    pictures.append(picture_of(zx))
    cause = trial.fault or "is wiped from memory" * trial.is_wiped()
    ram = [] if board.model.ula else [f"{board.ram_k}K"]
    setup = " ".join([zx.model, *ram, *zx.addons])
    is_ordinary = not (verdict.reason or verdict.complaint)
    outcome = FAILS if cause else STARTS
    cause = cause or verdict.reason
    return Result(name, note, setup, outcome, cause, audition_seconds, is_ordinary, pictures)


def draw_sheets(results: list[Result], folder: Path) -> None:
    width, height = CELL[0] * len(LOOK_SECONDS) + 6, CELL[1] + CAPTION_PIXELS
    for number, first in enumerate(range(0, len(results), COLUMNS * ROWS), 1):
        sheet = Image.new("RGB", (COLUMNS * width, ROWS * height), "white")
        for place, result in enumerate(results[first:][: COLUMNS * ROWS]):
            left, top = place % COLUMNS * width, place // COLUMNS * height
            caption = f"{result.name[-50:]}\n{result.setup}: {result.verdict}"
            colour = "black" if result.verdict == STARTS else "red"
            ImageDraw.Draw(sheet).text((left, top), caption, colour, spacing=0)
            for index, picture in enumerate(result.pictures):
                sheet.paste(picture, (left + index * CELL[0], top + CAPTION_PIXELS))
        sheet.save(folder / f"sheet-{number}.png")


def report(results: list[Result]) -> None:
    for result in results:
        before = re.match(r"(?:starts|loads) on (\w+)", result.note)
        if result.verdict != STARTS:
            print(f"{'LOST' if before else result.verdict}: {result.name}: {result.cause}")
        elif before and before[1] != result.setup.split()[0]:
            print(f"moved from {before[1]}: {result.name}: {result.cause}")
    counts = Counter(result.verdict for result in results)
    counted = len(results) - sum(counts[verdict] for verdict in NOT_COUNTED)
    print(f"{counts[STARTS]} of {counted} start: {counts[STARTS] / counted:.1%}. {dict(counts)}")
    for title, is_ordinary in (("an ordinary launch", True), ("any other", False)):
        if costs := [r.audition_seconds for r in results if r.is_ordinary == is_ordinary]:
            median, most = statistics.median(costs), max(costs)
            print(f"The audition adds to {title}: median {median:.2f} s, at most {most:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("list", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--labels", type=Path)
    parser.add_argument("--only", default="", help="a pattern for the name or the note")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", zxemu.ZxWarning)
    labels = {row["name"]: row for row in rows_of(arguments.labels)} if arguments.labels else {}
    results = []
    for row in rows_of(arguments.list):
        if not re.search(arguments.only, f"{row['name']} {row['note']}"):
            continue
        if not (media_folder() / row["name"]).exists():
            print(f"missing: {row['name']}")
            continue
        results.append(result := run(row["name"], row["note"]))
        if label := labels.get(result.name):
            result.verdict, result.cause = label["verdict"], label["cause"]
    if not results:
        raise SystemExit("None of the files is in the media folder.")
    arguments.folder.mkdir(parents=True, exist_ok=True)
    draw_sheets(results, arguments.folder)
    lines = ["name\tsetup\tverdict\tcause\taudition_seconds"]
    for r in results:
        lines.append(f"{r.name}\t{r.setup}\t{r.verdict}\t{r.cause}\t{r.audition_seconds:.2f}")
    (arguments.folder / "results.tsv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    report(results)


if __name__ == "__main__":
    main()
