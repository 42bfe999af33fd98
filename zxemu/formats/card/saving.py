"""Writing a guest's files into a folder of the host's, and nowhere else."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from zxemu.errors import ZxError
from zxemu.files import FilePath, is_regular_file, write_file
from zxemu.formats.card.names import card_path

# Hidden names, which other programs obey, and the names of Windows's devices.
_SPECIAL_NAME = re.compile(r"\.|(CON|CONIN\$|CONOUT\$|PRN|AUX|NUL|(COM|LPT)[\d¹²³]) *(\.|$)", re.I)


def save_files(files: Mapping[str, bytes], folder: FilePath) -> list[Path]:
    """Files of the same paths are replaced. One that fails does not cost the others."""
    saved, failures = [], []
    _make_folder(root := Path(folder))
    for path, data in files.items():
        try:
            saved.append(_save(root, path, data))
        except ZxError as error:
            failures.append(str(error))
    if failures:
        raise ZxError("\n".join(failures))
    return saved


def _save(root: Path, path: str, data: bytes) -> Path:
    names = ["_" * bool(_SPECIAL_NAME.match(name)) + name for name in card_path(path).split("/")]
    file = root.joinpath(*names)
    try:
        if not Path(os.path.realpath(file)).is_relative_to(os.path.realpath(root)):
            raise ZxError(f"{file}: was not written, since a link leads out of the folder.")
    except UnicodeError as error:
        raise ZxError(f"{file}: was not written, since this system has no such names.") from error
    if os.path.exists(file) and not is_regular_file(file):
        raise ZxError(f"{file}: was not written, since something that is no file has that name.")
    _make_folder(file.parent)
    write_file(file, data)
    return file


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ZxError(f"{folder}: cannot be made a folder: {error.strerror or error}.") from error
