"""Which source each part of a core is made from, so that an edit recompiles only those parts."""

import hashlib
import os
import re
from pathlib import Path

from zxemu.core.build.target import variant_for

CORE = Path(__file__).parents[1]

_PACKAGE = "zxemu.core."
_IMPORT = re.compile(rb"\nfrom zxemu\.core\.([\w.]+) import ")


def modules_in(folder: str) -> list[str]:
    """By their names within the core, as all modules are here."""
    try:
        names = os.listdir(CORE / folder.replace(".", "/"))  # noqa: PTH208
    except OSError:
        return []
    return sorted(f"{folder}.{name[:-3]}" for name in names if name.endswith(".py"))


def handler_modules(family: str) -> list[str]:
    """Those that may have handlers for this family's wires."""
    return modules_in("chips") + modules_in(f"systems.{family}")


def sources_of(family: str, part: str) -> dict[str, bytes]:
    """Of the modules that its entries lead to, by name. They are read afresh each time."""
    system = f"systems.{family}"
    waiting = [*modules_in("build"), f"{system}.entries", f"{system}.bus", f"{system}.timeline"]
    waiting.append(f"z80.{variant_for(family)}")
    waiting += handler_modules(family) if part == "devices" else []
    waiting += modules_in("translation") if part.startswith("rom") else []
    sources: dict[str, bytes] = {}
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name] = _read(name)
            waiting += map(bytes.decode, _IMPORT.findall(b"\n" + sources[name]))
    return sources


def source_hash(family: str, part: str, host: str) -> str:
    digest = hashlib.sha256(host.encode())
    for _, source in sorted(sources_of(family, part).items()):
        digest.update(source)
    return digest.hexdigest()[:20]


def check_are_sources(family: str, part: str, imported: list[str]) -> None:
    """For the compiler: a module that was missed could be edited, and stale code would be run."""
    within = {name.removeprefix(_PACKAGE) for name in imported if name.startswith(_PACKAGE)}
    missed = [name for name in within - sources_of(family, part).keys() if _read(name)]
    if missed:
        raise ImportError(f"Import these as `from zxemu.core.MODULE import NAME`: {missed}")


def _read(module: str) -> bytes:
    """Nothing for a package."""
    try:  # pathlib takes three times as long
        with open(f"{CORE}/{module.replace('.', '/')}.py", "rb", buffering=0) as file:  # noqa: PTH123
            return file.read()
    except OSError:
        return b""
