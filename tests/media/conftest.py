import hashlib
import random
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import unquote

import pytest

from zxemu.media import catalogue, places


@pytest.fixture(autouse=True)
def media_folder(tmp_path, monkeypatch):
    """An empty media folder, and no ROMs from anywhere else but the skoolkit package."""
    monkeypatch.setenv("ZXEMU_MEDIA", str(tmp_path / "media"))
    monkeypatch.delenv("ZXEMU_MIRROR", raising=False)
    monkeypatch.setattr(places, "SYSTEM_ROM_FOLDERS", (tmp_path / "system",))
    monkeypatch.setattr(places, "_PACKAGE", tmp_path / "checkout" / "zxemu")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "media"


def stand_in(pinned):
    """Noise of the right size, and the catalogue entry that pins it."""
    data = random.Random(pinned.media_name).randbytes(pinned.size_bytes)
    return data, replace(pinned, sha256=hashlib.sha256(data).hexdigest())


@pytest.fixture
def images(monkeypatch):
    """Stand-ins for the downloadable ROMs, by name."""
    made = {}
    for name, pinned in catalogue.ROMS.items():
        if pinned.source:
            made[name], entry = stand_in(pinned)
            monkeypatch.setitem(catalogue.ROMS, name, entry)
    return made


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(self.path).removeprefix("/")
        self.server.requests.append(path)
        if self.server.mishaps:
            return self.server.mishaps.pop(0)(self)
        if path not in self.server.files:
            return self.send_error(404)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(self.server.files[path])

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(monkeypatch):
    """A loopback server that serves its `files` and logs its `requests`, after any `mishaps`."""
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.files, server.requests, server.mishaps = {}, [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("ZXEMU_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("ZXEMU_OFFLINE")
        yield server
        server.shutdown()
