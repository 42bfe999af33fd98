"""Compiling leans on the internals of numba and llvmlite, so it takes only tested versions."""

import re

from zxemu.errors import ZxError

# The first release, and the one after the last, as in pyproject.toml.
TESTED = {"llvmlite": ("0.48", "0.51"), "numba": ("0.66", "0.69")}


def check_versions() -> None:
    from importlib import metadata

    for package, (first, beyond) in TESTED.items():
        try:
            version = metadata.version(package)
        except metadata.PackageNotFoundError:
            version = ""
        if not _release(first) <= _release(version) < _release(beyond):
            found = f"{package} {version} is" if version else f"{package} is not"
            wanted = " ".join(f'"{name}>={low},<{high}"' for name, (low, high) in TESTED.items())
            raise ZxError(
                f"zxemu has to compile, but {found} installed. "
                f"Get versions that it was tested with: pip install {wanted}"
            )


def _release(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:2]]
