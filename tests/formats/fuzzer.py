"""Fuzzes one reader, or all of them, for a time. It needs `pip install atheris`.

    python -m tests.formats.fuzzer dsk --seconds 1200

The seeds are our own samples and the media folder's files. An input fails if it breaks a rule in
fuzzing.py, is slow, or takes much memory. It is then saved in the folder, to give to --again.

atheris never frees an array that a comparison gives, so a long run on tapes ends at the memory
limit. Run it again, and it goes on from the folder's corpus.
"""

import argparse
import resource
import sys
import tempfile
import time
from pathlib import Path

from tests.formats import fuzzing
from tests.outside import MEDIA

MOST_CPU_SECONDS = 20  # with the fuzzer's own counting, which is most of it
MOST_GROWTH_MB = 512
HANG_SECONDS = 300
MOST_INPUT_BYTES = 720 << 10
START_BYTES = 20 << 10  # of a real file, which makes a quicker seed than all of it


def peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10


def real_seeds(reader):
    from tests.formats.samples import opened, quietly

    for file in sorted(MEDIA.rglob(f"*.{reader}"))[:12]:
        data = file.read_bytes()
        yield from (data[:START_BYTES], data[:MOST_INPUT_BYTES])
        if reader == "rzx":
            with quietly():
                yield fuzzing.plain_rzx(opened(data))


def is_another_format(data, reader):
    """Files are known by their content, so the fuzzer would wander off to other readers."""
    from zxemu.errors import FormatError
    from zxemu.formats.recognising import format_named, recognise

    if reader in ("all", "zip"):
        return False
    try:
        is_packed = data.startswith((b"PK", b"\x1f\x8b"))
        return is_packed or recognise(data, f"x.{reader}") is not format_named(f"x.{reader}")
    except FormatError:
        return False


def main():
    import atheris

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", choices=["all", *fuzzing.SUFFIXES.split()])
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--folder", type=Path, help="For the corpus and the failures.")
    parser.add_argument("--again", metavar="FILE", help="Run this one input.")
    options = parser.parse_args()
    folder = options.folder or Path(tempfile.gettempdir()) / f"zxemu-fuzz-{options.reader}"
    (corpus := folder / "corpus").mkdir(parents=True, exist_ok=True)
    is_all = options.reader == "all"
    prefix = b"" if is_all else bytes([fuzzing.NAMES.index(f"x.{options.reader}")])

    with atheris.instrument_imports(include=["zxemu"]):
        own = [seed.removeprefix(prefix) for seed in fuzzing.seeds() if seed.startswith(prefix)]
        for seed in own:
            fuzzing.check(prefix + seed)  # which imports the reader
    for number, seed in enumerate([*own, *real_seeds(options.reader)]):
        (corpus / f"seed-{number}").write_bytes(seed)

    def check_within_limits(data):
        start_seconds, start_mb = time.process_time(), peak_mb()
        if not is_another_format(data, options.reader):
            fuzzing.check(prefix + data)
        assert time.process_time() - start_seconds < MOST_CPU_SECONDS, "too slow"
        assert peak_mb() - start_mb < MOST_GROWTH_MB, "too much memory"

    flags = {
        "max_total_time": options.seconds,
        "timeout": HANG_SECONDS,
        "rss_limit_mb": peak_mb() + 2 * MOST_GROWTH_MB,
        "max_len": MOST_INPUT_BYTES,
        "entropic_scale_per_exec_time": 1,  # favour the quick inputs
        "artifact_prefix": f"{folder}/",
        "print_final_stats": 1,
    }
    arguments = [f"-{flag}={value}" for flag, value in flags.items()]
    atheris.Setup([sys.argv[0], options.again or str(corpus), *arguments], check_within_limits)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
