"""The example suite, copied out as a newcomer would."""

import re
import shutil
import subprocess

from tests.outside import MEDIA, REPOSITORY, program

pytest_plugins = ["pytester"]


def test_the_examples_pass(pytester, run_pytest):
    shutil.copytree(REPOSITORY / "examples", pytester.path, dirs_exist_ok=True)
    absent = [
        f"--deselect=test_programs.py::test_{name.replace('-', '_')}"
        for name in ("ascii-ascent", "zx-letterpress")
        if not (MEDIA / "tenliners" / f"{name}.tap").exists()
    ]
    absent += ["--ignore=banked", "--ignore=c"]  # they have tests of their own, below
    result = run_pytest("-o", "zx_missing_rom=skip", "--zx-lcov=lcov.info", "-v", *absent)
    assert result.ret == 0
    assert result.parseoutcomes()["passed"] >= 7
    result.stdout.fnmatch_lines(["test_clock.py::* PASSED*"] * 3)
    result.stdout.fnmatch_lines(["guess.bas: 6 of 6 BASIC lines ran."])


def copy_banked_project(folder):
    """It is built afresh where sjasmplus is to hand, which must give what is committed."""
    original = REPOSITORY / "examples/banked"
    shutil.copytree(original, folder, dirs_exist_ok=True)
    if shutil.which("sjasmplus"):
        command = ["sjasmplus", "--fullpath", "--sld=game.sld", "game.asm"]
        subprocess.run(command, cwd=folder, check=True)
        code = slice(27 + 0x4000, None)  # after the registers and bank 5, which vary by version
        assert (folder / "game.sna").read_bytes()[code] == (original / "game.sna").read_bytes()[
            code
        ]


def genhtml(folder):
    command = [program("genhtml"), "lcov.info", "-o", "coverage"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def test_the_banked_project_is_covered_bank_by_bank(pytester, run_pytest):
    copy_banked_project(pytester.path)
    run_pytest("--zx-lcov=lcov.info", "-k", "tune").stdout.fnmatch_lines(
        ["game.asm: 7 of 19 lines ran.", "level.asm: 0 of 18 *", "music.asm: 21 of 21 *"]
    )
    run_pytest("--zx-lcov=lcov.info").assert_outcomes(passed=5)
    assert "(58 of 58 lines)" in genhtml(pytester.path)


def test_the_c_project_is_covered(pytester, run_pytest):
    program("sdcc")
    shutil.copytree(REPOSITORY / "examples/c", pytester.path, dirs_exist_ok=True)
    run_pytest("--zx-lcov=lcov.info", "-k", "chain").assert_outcomes(passed=4, deselected=2)
    source = (pytester.path / "score.c").read_text().splitlines()
    rows = re.findall(r"^DA:(\d+),(\d+)", (pytester.path / "lcov.info").read_text(), re.MULTILINE)
    runs = {source[int(row) - 1].strip(): int(count) for row, count in rows}
    assert runs["total += points;"] == 0 + 1 + 3 + 7
    assert runs["points *= 2;"] == 0 + 1 + 3 + 4
    assert runs["score /= 10;"] == 0
    run_pytest("--zx-lcov=lcov.info").assert_outcomes(passed=6)
    assert "100.0%" in genhtml(pytester.path)


def test_the_tutorials_python_runs_in_the_project(tmp_path, monkeypatch):
    copy_banked_project(tmp_path)
    monkeypatch.chdir(tmp_path)
    page = (REPOSITORY / "docs/tutorial.md").read_text(encoding="utf-8")
    tests, names = (tmp_path / "test_game.py").read_text(), {}
    for block in re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        if "def " in block:
            assert block in tests
        else:
            exec(block, names)
    assert (tmp_path / "game.folded").read_text() in page
