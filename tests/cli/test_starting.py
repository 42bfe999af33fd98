"""A plain launch imports only what it needs."""

import subprocess
import sys

SCRIPT = """
import gc, sys
from zxemu.cli import main
main(["run", "--headless", "--frames", "1", "--rom", sys.argv[1]], standalone_mode=False)
assert gc.isenabled()
print(*sys.modules)
"""


def test_a_plain_launch_leaves_out_what_it_does_not_use(tmp_path):
    rom = tmp_path / "blank.rom"
    rom.write_bytes(bytes(0x4000))
    command = [sys.executable, "-c", SCRIPT, rom]
    modules = set(
        subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()
    )
    assert "zxemu.machine.machine" in modules
    assert not modules & {
        "zxemu.basic.syntax",
        "zxemu.formats.pokes",
        "zxemu.launch.audition",
        "zxemu.debug",
        "PIL",
    }
