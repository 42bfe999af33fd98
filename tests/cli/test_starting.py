"""A plain launch imports only what it needs."""

import importlib
import subprocess
import sys

import pytest

SCRIPT = """
import gc, sys
from zxemu.cli import main
main(["run", "--headless", "--frames", "1", "--text", "--rom", sys.argv[1]], standalone_mode=False)
assert gc.isenabled()
print(*sys.modules)
"""

# Packages that are mostly for files, and the little that an empty machine takes from each.
NEEDED = {
    "formats": """faults members text tape tape.cassette
        snapshot snapshot.contents snapshot.memory snapshot.packing
        symbols symbols.contents symbols.numbers symbols.sources""",
    "launch": "snapshots",
    "basic": "areas dialects grammar images keyboards lines numbers reports variables",
}


@pytest.fixture(scope="module")
def modules(tmp_path_factory):
    rom = tmp_path_factory.mktemp("roms") / "blank.rom"
    rom.write_bytes(bytes(0x4000))
    command = [sys.executable, "-c", SCRIPT, rom]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    found = set(output.splitlines()[-1].split())
    assert "zxemu.machine.machine" in found
    return found


def test_a_plain_launch_leaves_out_what_it_does_not_use(modules):
    assert not modules & {"zxemu.debug", "zxemu.media.programs", "PIL", "pygame", "numba"}
    assert not modules & {"difflib", "http"}  # these serve only to explain a failure


@pytest.mark.parametrize("package", NEEDED)
def test_a_plain_launch_takes_little_from_the_packages_for_files(modules, package):
    prefix = f"zxemu.{package}."
    taken = {name.removeprefix(prefix) for name in modules if name.startswith(prefix)}
    assert taken <= set(NEEDED[package].split())


@pytest.mark.parametrize("name", [*NEEDED, "machine", "media"])
def test_each_name_that_a_package_offers_is_found(name):
    package = importlib.import_module(f"zxemu.{name}")
    assert [each for each in package.__all__ if not hasattr(package, each)] == []
    assert not hasattr(package, "absent")
