"""With ZXEMU_PRECOMPILE=1, a wheel holds the compiled cores. The rest is in pyproject.toml."""

import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

IS_PRECOMPILED = os.environ.get("ZXEMU_PRECOMPILE", "").lower() not in ("", "0", "false", "no")
COMPILE = "from zxemu.core.build.parts import compile_ahead; compile_ahead(is_baseline=True)"


class BuildWithCores(build_py):
    def run(self) -> None:
        super().run()
        built = Path(self.build_lib).absolute()
        cores = built / "zxemu" / "core" / "precompiled"
        shutil.rmtree(cores, ignore_errors=True)  # an earlier build's
        if IS_PRECOMPILED and not self.editable_mode:
            script = f"import sys; sys.path.insert(0, {str(built)!r}); {COMPILE}"
            environment = os.environ | {"ZXEMU_CACHE": str(cores), "PYTHONDONTWRITEBYTECODE": "1"}
            subprocess.run([sys.executable, "-c", script], env=environment, check=True)


def precompiling_options() -> dict[str, object]:
    project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
    needed = ("llvmlite", "numba", "numpy", "platformdirs", "rich")
    # A Mac's Python may be for two kinds of CPU, but the cores are for one.
    tag = sysconfig.get_platform().replace("universal2", platform.machine())
    return {
        "setup_requires": [each for each in project["dependencies"] if each.startswith(needed)],
        "options": {"bdist_wheel": {"plat_name": tag}},
    }


setup(cmdclass={"build_py": BuildWithCores}, **(precompiling_options() if IS_PRECOMPILED else {}))
