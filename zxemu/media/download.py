"""Downloading a pinned file, with progress and its rights holder's terms on stderr."""

import io
import os
import sys
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from zxemu.errors import ZxError
from zxemu.media.catalogue import PinnedFile

_GITHUB = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 15


class DownloadFailed(ZxError):
    """The message is a clause that says why, for the caller to add the cure to."""


def download_urls(pinned: PinnedFile) -> list[str]:
    """A mirror may be a served media folder, or a stand-in for GitHub's raw file host."""
    mirror = os.environ.get("ZXEMU_MIRROR", "").rstrip("/")
    paths = [pinned.media_name, pinned.source] if mirror else [pinned.source]
    return [f"{mirror or _GITHUB}/{quote(path)}" for path in paths if path]


def download(pinned: PinnedFile) -> bytes:
    """The file's contents, checked against its SHA-256."""
    if os.environ.get("ZXEMU_OFFLINE", "").lower() not in ("", "0", "false", "no"):
        raise DownloadFailed("ZXEMU_OFFLINE is set")
    urls = download_urls(pinned)
    if not urls:
        raise DownloadFailed("it comes with the skoolkit package and has no download")
    print(f"Downloading {pinned.media_name}. {pinned.terms}", file=sys.stderr)
    failures = []
    for url in urls:
        try:
            return _download_from(url, pinned)
        except DownloadFailed as failure:
            failures.append(f"{url} {failure}")
    raise DownloadFailed("; ".join(failures))


def _download_from(url: str, pinned: PinnedFile) -> bytes:
    import pooch
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task(pinned.media_name, total=pinned.size_bytes)
        received = _BoundedBuffer(pinned.size_bytes, lambda count: progress.advance(task, count))
        try:
            pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)(url, received, None)
        except (OSError, ValueError) as error:
            raise DownloadFailed(_explain(error)) from error
    if not pinned.matches(received.getvalue()):
        raise DownloadFailed("sent a file with the wrong SHA-256")
    return received.getvalue()


def _explain(error: Exception) -> str:
    response = getattr(error, "response", None)
    if response is not None:
        return f"answered {response.status_code} {response.reason}"
    if isinstance(error, ValueError):
        return "is not an http or https address"
    return f"could not be read ({type(error).__name__})"


class _BoundedBuffer(io.BytesIO):
    """Ends a download as soon as it is longer than the file should be."""

    def __init__(self, limit_bytes: int, on_bytes: Callable[[int], None]) -> None:
        super().__init__()
        self._limit_bytes = limit_bytes
        self._on_bytes = on_bytes

    def write(self, chunk: Any, /) -> int:
        if self.tell() + len(chunk) > self._limit_bytes:
            raise DownloadFailed(f"sent more than the expected {self._limit_bytes} bytes")
        self._on_bytes(len(chunk))
        return super().write(chunk)
