"""pytest-xdist's workers in another folder or on another computer.

What a test leaves there travels in its reports, with the paths that it has on the controller.
"""

import shutil
import tempfile
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from zxemu.errors import ZxError
from zxemu.files import write_file
from zxemu.testing.artefacts import make_artefact_folder, make_folder, shown_path
from zxemu.testing.pictures import OUTBOX, Outbox
from zxemu.testing.session import ARTEFACT_FOLDER, artefact_folder


def join_in(config: pytest.Config) -> None:
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(_Controller(config))
    elif home := config.workerinput.get("zx_home"):
        config.pluginmanager.register(_Worker(config, home))


class _Controller:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        if node.gateway.spec.popen and not node.gateway.spec.chdir:
            return  # as with -n, it shares our files
        copied = getattr(node.nodemanager, "roots", [])  # by --rsyncdir
        node.workerinput["zx_home"] = {
            "root": self._config.rootpath.resolve().as_posix(),
            "copied": {folder.name: folder.as_posix() for folder in copied},
            "artefact_prefix": shown_path(artefact_folder(self._config) / "_")[:-1],
        }

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        folder = artefact_folder(self._config)
        try:
            for file, data in vars(report).pop("zx_pictures", {}).items():
                make_folder(Path(file).parent)
                write_file(file, data)
        except ZxError as error:
            report.outcome, report.longrepr = "failed", report.longrepr or str(error)
        try:
            for name, data in vars(report).pop("zx_artefacts", {}).items():
                make_artefact_folder(folder)
                write_file(folder / Path(name).name, data)
        except ZxError as error:
            report.sections.append(("zxemu", f"Not saved: {error}"))


class _Worker:
    def __init__(self, config: pytest.Config, home: dict[str, Any]) -> None:
        self._artefact_prefix: str = home["artefact_prefix"]
        self._homes = {Path(name).resolve(): folder for name, folder in home["copied"].items()}
        self._homes.setdefault(config.rootpath.resolve(), home["root"])
        # Its own, since several workers may share a project's folder.
        self._outbox = Outbox(Path(tempfile.mkdtemp(prefix="zx-artefacts-")))
        config.stash[ARTEFACT_FOLDER] = self._outbox.folder
        self._token = OUTBOX.set(self._outbox)

    def pytest_unconfigure(self) -> None:
        OUTBOX.reset(self._token)
        shutil.rmtree(self._outbox.folder, ignore_errors=True)

    @pytest.hookimpl(wrapper=True)
    def pytest_report_to_serializable(self, report: object) -> Generator[None, Any, Any]:
        data = yield
        if isinstance(report, pytest.TestReport):
            data["longrepr"] = self._reworded(data["longrepr"])
            data["zx_artefacts"] = self._take_artefacts()
            data["zx_pictures"] = self._take_pictures()
            data["zx_coverage"] = [
                (self._at_home(Path(file)) or file, *counts)
                for file, *counts in data.get("zx_coverage", [])
            ]
        return data

    def _take_artefacts(self) -> dict[str, bytes]:
        taken = {}
        for file in list(self._outbox.folder.glob("*")):
            taken[file.name] = file.read_bytes()
            file.unlink()
        return taken

    def _take_pictures(self) -> dict[str, bytes]:
        stored, self._outbox.stored = self._outbox.stored, {}
        return {home: data for file, data in stored.items() if (home := self._at_home(file))}

    def _at_home(self, file: Path) -> str | None:
        """The controller's name for it. A file outside the project has none."""
        for folder, home in self._homes.items():
            if file.is_relative_to(folder):
                return f"{home}/{file.relative_to(folder).as_posix()}"
        return None

    def _reworded(self, part: Any) -> Any:
        """A failure's text, or any part of it, naming the controller's copies of the files."""
        if isinstance(part, str):
            inside = self._outbox.folder / "_"
            for spelling in (str(inside), shown_path(inside)):
                part = part.replace(spelling[:-1], self._artefact_prefix)
        elif isinstance(part, dict):
            return {key: self._reworded(each) for key, each in part.items()}
        elif isinstance(part, list | tuple):
            return type(part)(map(self._reworded, part))
        return part
