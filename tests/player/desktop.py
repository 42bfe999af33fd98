"""A private X server, and `zxemu run` in a real window on it, read from the server's pixels."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
from PIL import ImageGrab

from tests.outside import program
from zxemu.media import load_roms
from zxemu.models import MODELS

PATIENCE_SECONDS = 180  # a first compile on a loaded host
_SETTINGS = 'border = "full"\nwindow_scale = 2\n'  # the messages then cover only the border
_SPECTRUM_CHARACTERS = "".join(map(chr, range(32, 127))).replace("`", "£").replace("^", "↑") + "©"
_ZX80_CHARACTERS = ' "##########£$:?()-+*/=><;,.0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ'
_FONTS = {"48k": (0x3D00, _SPECTRUM_CHARACTERS), "zx80": (0x0E00, _ZX80_CHARACTERS)}


@contextmanager
def x_server():
    """Yields the DISPLAY of a new Xvfb."""
    program("xdotool")
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1024x768x24", "-noreset"]
    command += ["-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def wait_for(condition, describe=lambda: ""):
    give_up_at = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < give_up_at, f"Waited in vain.\n{describe()}"
        time.sleep(0.05)
    return result


class RealWindow:
    def __init__(self, display, folder, arguments, model="48k", settings=""):
        self.display = display
        self.id = None
        self.saves = folder / "saves"
        (folder / "zxemu").mkdir(exist_ok=True)
        settings = f"{_SETTINGS}save_folder = '{self.saves}'\n{settings}"
        (folder / "zxemu" / "settings.toml").write_text(settings)
        environment = {k: v for k, v in os.environ.items() if not k.startswith(("SDL", "WAYLAND"))}
        environment |= {"DISPLAY": display, "XDG_CONFIG_HOME": str(folder)}
        self.environment = environment | {"SDL_AUDIODRIVER": "dummy"}
        address, characters = _FONTS[model]
        font = load_roms(MODELS[model])[address:]
        self._glyphs = {font[8 * n : 8 * n + 8]: c for n, c in enumerate(characters)}
        self._log = folder / "output.txt"
        with self._log.open("wb") as log:
            command = [sys.executable, "-m", "zxemu", "run", *map(str, arguments)]
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)

    def wait_until_open(self):
        self.id = self.wait_for(lambda: self.xdotool("search", "--onlyvisible", "--class", "zxemu"))
        self.xdotool("windowfocus", "--sync", self.id)

    def output(self):
        return self._log.read_text()

    def run(self, *command):
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout

    def xdotool(self, *arguments):
        return self.run("xdotool", *map(str, arguments)).strip()

    def place(self):
        facts = dict(
            f.split("=") for f in self.xdotool("getwindowgeometry", "--shell", self.id).split()
        )
        return tuple(int(facts[name]) for name in ("X", "Y", "WIDTH", "HEIGHT"))

    def pixels(self):
        x, y, width, height = self.place()
        return np.array(ImageGrab.grab((x, y, x + width, y + height), xdisplay=self.display))

    def text(self):
        """The paper's characters, matched against the ROM's font in either polarity."""
        paper = self.pixels()[96 : 96 + 384 : 2, 96 : 96 + 512 : 2]
        cells = paper.reshape(24, 8, 32, 8, 3).swapaxes(1, 2)
        shapes = np.packbits((cells != cells[:, :, :1, :1]).any(axis=4), axis=3)
        rows = ("".join(self._glyphs.get(s.tobytes(), "?") for s in row) for row in shapes)
        return "\n".join(rows)

    def wait_for(self, condition):
        def check():
            assert self.process.poll() is None, self.output()
            return condition()

        return wait_for(check, lambda: f"{self.output()}\n{self.id and self.text()}")

    def wait_for_text(self, text):
        self.wait_for(lambda: text in self.text())

    def wait_until_still(self):
        seen = []
        self.wait_for(lambda: seen.append(self.text()) or seen[-20:] == [seen[-1]] * 20)

    def close(self):
        """SDL turns SIGTERM into the same event as the close button."""
        self.process.terminate()
        try:
            return self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()
