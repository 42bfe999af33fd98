"""Downloading a pinned file, with progress and its rights holder's terms on stderr."""

import io
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from urllib.parse import quote

from zxemu.errors import ZxError
from zxemu.media.catalogue import PinnedFile
from zxemu.progress import ProgressBar
from zxemu.terminal import write_to_stderr

_GITHUB = "https://raw.githubusercontent.com"
_SILENCE_SECONDS = 15
_DEADLINE_SECONDS = 60  # for one file, with all its addresses and retries
_RETRY_DELAYS_SECONDS = (0.5, 1, 2)
_SIMULTANEOUS_DOWNLOADS = 4


class DownloadFailed(ZxError):
    """The message is a clause that says why, for the caller to add the cure to."""


class _PassingFailure(DownloadFailed):
    """Another try may succeed."""


def download_urls(pinned: PinnedFile) -> list[str]:
    """A mirror may be a served media folder, or a stand-in for GitHub's raw file host."""
    mirror = os.environ.get("ZXEMU_MIRROR", "").rstrip("/")
    paths = [pinned.media_name, pinned.source] if mirror else [pinned.source]
    return [f"{mirror or _GITHUB}/{quote(path)}" for path in paths if path]


def download(pinned: PinnedFile) -> bytes:
    """The file's contents, checked against its SHA-256."""
    _check_is_online()
    if not download_urls(pinned):
        raise DownloadFailed("it comes with the skoolkit package and has no download")
    write_to_stderr(f"Downloading {pinned.media_name}. {pinned.terms}\n")
    with ProgressBar(pinned.media_name) as bar:
        return _download_patiently(pinned, lambda count: bar.update(count / pinned.size_bytes))


def download_all(files: Sequence[PinnedFile], title: str) -> Iterator[bytes]:
    """The contents of files that share their terms, in order, until one fails."""
    from concurrent.futures import ThreadPoolExecutor

    _check_is_online()
    write_to_stderr(f"Downloading {title}. {files[0].terms}\n")
    pool = ThreadPoolExecutor(_SIMULTANEOUS_DOWNLOADS)
    try:
        with ProgressBar(title) as bar:
            results = pool.map(lambda pinned: _download_patiently(pinned, lambda _: None), files)
            for count, data in enumerate(results, 1):
                bar.update(count / len(files))
                yield data
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _check_is_online() -> None:
    if os.environ.get("ZXEMU_OFFLINE", "").lower() not in ("", "0", "false", "no"):
        raise DownloadFailed("ZXEMU_OFFLINE is set")


def _download_patiently(pinned: PinnedFile, on_bytes: Callable[[int], None]) -> bytes:
    urls = download_urls(pinned)
    deadline = time.monotonic() + _DEADLINE_SECONDS
    failures: dict[str, DownloadFailed] = {}
    for delay_seconds in (0, *_RETRY_DELAYS_SECONDS):
        if not urls or time.monotonic() + delay_seconds >= deadline:
            break
        time.sleep(delay_seconds)
        for url in urls:
            try:
                if time.monotonic() < deadline:
                    return _download_from(url, pinned, deadline, on_bytes)
            except DownloadFailed as failure:
                failures[url] = failure
        urls = [url for url in urls if isinstance(failures.get(url), _PassingFailure)]
    raise DownloadFailed("; ".join(f"{url} {failure}" for url, failure in failures.items()))


def _download_from(
    url: str, pinned: PinnedFile, deadline: float, on_bytes: Callable[[int], None]
) -> bytes:
    import pooch

    with _BoundedBuffer(pinned.size_bytes, on_bytes) as received:
        downloader = pooch.HTTPDownloader(timeout=_SILENCE_SECONDS)
        try:
            _finish_by(deadline, lambda: downloader(url, received, None))
        except (OSError, ValueError) as error:
            kind = _PassingFailure if _may_pass(error) else DownloadFailed
            raise kind(_explain(error)) from error
        data = received.getvalue()
    if not pinned.matches(data):
        raise DownloadFailed("sent a file with the wrong SHA-256")
    return data


def _finish_by(deadline: float, transfer: Callable[[], object]) -> None:
    """A socket's timeout starts again with each byte, so the transfer has a thread of its own.

    One that is left behind ends when it next writes to its buffer, which is closed by then.
    """
    from concurrent.futures import Future, wait

    outcome: Future[object] = Future()

    def work() -> None:
        try:
            outcome.set_result(transfer())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    if not wait([outcome], deadline - time.monotonic()).done:
        raise DownloadFailed(f"did not finish within {_DEADLINE_SECONDS} seconds")
    outcome.result()


def _may_pass(error: Exception) -> bool:
    from http import HTTPStatus

    response = getattr(error, "response", None)
    if response is None:
        return not isinstance(error, ValueError)
    status: int = response.status_code
    is_busy = status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
    return is_busy or status >= HTTPStatus.INTERNAL_SERVER_ERROR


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
        self._on_bytes(self.tell() + len(chunk))
        return super().write(chunk)
