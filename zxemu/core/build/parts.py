"""The parts that the cores are compiled in, and getting them: from the cache, or by compiling."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from zxemu.core.build import cache
from zxemu.core.build.host import LLVM_VERSION, host_name
from zxemu.core.build.versions import check_versions
from zxemu.core.build.workers import Report, follow_worker, run_jobs, start_worker
from zxemu.errors import ZxError
from zxemu.locks import taking_turns
from zxemu.terminal import say

_COSTS = {"plain": 4, "watched": 4, "devices": 1, "step": 2}  # roughly, for the progress bar


class Part(NamedTuple):
    family: str
    build: str

    @property
    def name(self) -> str:
        """Object code loads under any LLVM, but bitcode does not."""
        return f"step-llvm{LLVM_VERSION}" if self.build == "step" else self.build

    def file(self, is_baseline: bool) -> Path:
        return cache.cache_file(self.family, self.name, host_name(is_baseline))


STEP = Part("spectrum", "step")


def library_parts(family: str, watched: bool) -> list[Part]:
    """The picture, the sound and the chips need no CPU, so they can be compiled beside it."""
    builds = ["watched"] if watched else ["plain"] if family == "bare" else ["plain", "devices"]
    return [Part(family, build) for build in builds]


def family_parts(family: str) -> list[Part]:
    parts = library_parts(family, watched=False) + library_parts(family, watched=True)
    return [*parts, STEP] if family == STEP.family else parts


def object_code(family: str, watched: bool) -> list[bytes]:
    """Of each part of a library. What is missing is compiled for this computer."""
    codes = {part: cache.find(part.family, part.name) for part in library_parts(family, watched)}

    def compile_part(part: Part, report: Report) -> None:
        codes[part] = _make(part, False, report)

    if missing := [part for part, code in codes.items() if not code]:
        check_versions()
        title = cache.FAMILY_TITLES[family] + (" debugging" if watched else "")
        say(f"compiling the {title} core for this computer. It takes half a minute, once.")
        run_jobs("Compiling", [(partial(compile_part, p), _COSTS[p.build]) for p in missing])
        if not all(cache.read_cached(part.file(False)) for part in missing):
            folder = cache.cache_folder()
            say(f"cannot write to {folder}, so each launch compiles. Set ZXEMU_CACHE elsewhere.")
    return [code for code in codes.values() if code]


def compile_ahead(is_baseline: bool, families: Sequence[str] = (*cache.FAMILY_TITLES,)) -> None:
    """See that every part of these families is kept for that CPU."""

    def compile_part(part: Part, report: Report) -> None:
        code = _make(part, is_baseline, report)
        if not cache.read_cached(file := part.file(is_baseline)):
            cache.keep(file, code)  # to raise the reason

    parts = [part for family in families for part in family_parts(family)]
    if missing := [part for part in parts if not cache.read_kept(part.file(is_baseline))]:
        check_versions()
        cache.check_folder()
        cpu = "any computer of this kind" if is_baseline else "this computer"
        say(f"compiling {len(missing)} of the cores' {len(parts)} parts for {cpu}.")
        run_jobs("Compiling", [(partial(compile_part, p), _COSTS[p.build]) for p in missing])


def _make(part: Part, is_baseline: bool, report: Report) -> bytes:
    file = part.file(is_baseline)
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
    with taking_turns(file):  # of several first launches, one compiles
        if not (code := cache.read_cached(file)):
            code = _compile(part, is_baseline, report)
            with suppress(ZxError):
                cache.keep(file, code)
        return code


def _compile(part: Part, is_baseline: bool, report: Report) -> bytes:
    """The code comes back in a file, since anything in that process may print."""
    import tempfile
    from subprocess import DEVNULL, PIPE

    try:
        with tempfile.TemporaryDirectory(prefix="zxemu-") as folder:
            file = Path(folder, "core.o")
            arguments = [*part, str(file), *["--baseline"] * is_baseline]
            process = start_worker(
                "zxemu.core.build.compiler", *arguments, stdout=DEVNULL, stderr=PIPE
            )
            details = follow_worker(process, report)
            code = file.read_bytes() if file.exists() else b""
    except OSError as error:
        raise ZxError(f"The core did not compile: {error}.") from error
    if process.returncode or not code:
        details = details or f"It made no code, and exited with {process.returncode}."
        raise ZxError(f"The core did not compile.\n{details}")
    return code
