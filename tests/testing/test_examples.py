"""The example suite, copied out as a newcomer would."""

import shutil

from tests.outside import MEDIA, REPOSITORY

pytest_plugins = ["pytester"]


def test_the_examples_pass(pytester, run_pytest):
    shutil.copytree(REPOSITORY / "examples", pytester.path, dirs_exist_ok=True)
    absent = [
        f"--deselect=test_programs.py::test_{name.replace('-', '_')}"
        for name in ("ascii-ascent", "zx-letterpress")
        if not (MEDIA / "tenliners" / f"{name}.tap").exists()
    ]
    result = run_pytest("-o", "zx_missing_rom=skip", "--zx-lcov=lcov.info", "-v", *absent)
    assert result.ret == 0
    assert result.parseoutcomes()["passed"] >= 7
    result.stdout.fnmatch_lines(["test_clock.py::* PASSED*"] * 3)
    result.stdout.fnmatch_lines(["guess.bas: 6 of 6 BASIC lines ran."])
