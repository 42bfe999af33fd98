"""Files and programs from outside the repository. A test that asks for a missing one is skipped."""

import os
import shutil
from pathlib import Path

import platformdirs
import pytest

REPOSITORY = Path(__file__).resolve().parent.parent
MEDIA = Path(os.environ.get("ZXEMU_MEDIA") or platformdirs.user_cache_path("zxemu") / "media")
VECTORS = Path(os.environ.get("ZXEMU_VECTORS") or REPOSITORY.parent / "shared" / "vectors")


def media(name):
    if not (MEDIA / name).exists():
        pytest.skip(f"{name} is not in the media folder")
    return MEDIA / name


def vectors(name):
    if not (VECTORS / name).exists():
        pytest.skip(f"the test vectors {name} are absent")
    return VECTORS / name


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")
