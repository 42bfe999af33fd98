"""The workload `next` on ZEsarUX, which is looked for on the PATH.

It is given a .nex of the same scene, whose loop also prints a mark every so many turns.
"""

import atexit
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from random import Random

from zxemu.bench import next_scene

ZESARUX = shutil.which("zesarux")
OPTIONS = """--noconfigfile --nosplash --nowelcomemessage --quickexit --vo null --ao null
    --machine tbblue --tbblue-fast-boot-mode --realvideo --disable-autoframeskip
    --emulatorspeed 9999 --hardware-debug-ports"""
TURNS, MARK = 64, b"~"
ORIGIN, LOOP, SET_UP = 0x8000, 0x800D, 0x9000
BANKS = (5, 2, 9, 10, 11, 12, 13)  # in a .nex's order


def _jump(address):
    return b"\xc3" + address.to_bytes(2, "little")


def scene_as_nex():
    zx = next_scene.every_layer()
    # In place of the last JR: unless E is a multiple of TURNS, skip the OUTs to its debug ports.
    marking = bytes.fromhex(f"7B E6{TURNS - 1:02X} 200D 013BCF 3E01 ED79 06DF 3E{MARK.hex()} ED79")
    zx.memory.write(ORIGIN + len(next_scene.CODE) - 2, marking + _jump(LOOP))
    writes = (bytes([0xED, 0x91, *write]) for write in next_scene.register_writes(Random(0)))
    zx.memory.write(SET_UP, b"\xf3" + b"".join(writes) + _jump(ORIGIN))
    header = bytearray(b"NextV1.2".ljust(512, b"\0"))
    header[9], header[12:16] = len(BANKS), b"\xf0\xbf" + SET_UP.to_bytes(2, "little")
    for bank in BANKS:
        header[18 + bank] = 1
    return bytes(header) + b"".join(zx.banks[bank][:] for bank in BANKS)


def zesarux_trial():
    """Its rate is the ticks that those turns take on zxemu, over the time that they take there."""
    ours = next_scene.every_layer()
    ours.run_until(pc=LOOP)
    began = ours.tstates
    for _ in range(TURNS):
        ours.run_until(pc=LOOP)
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    (folder / "scene.nex").write_bytes(scene_as_nex())

    def time_of_mark(peer):
        while (byte := peer.stdout.read(1)) != MARK:
            if not byte:
                raise TimeoutError("ZEsarUX printed no mark.")
        return time.perf_counter()

    def trial():
        command = [ZESARUX, *OPTIONS.split(), "--exit-after", "60", folder / "scene.nex"]
        with subprocess.Popen(command, cwd=Path(ZESARUX).parent, stdout=subprocess.PIPE) as peer:
            try:
                first = time_of_mark(peer)
                return (ours.tstates - began) / (time_of_mark(peer) - first)
            finally:
                peer.kill()

    return trial
