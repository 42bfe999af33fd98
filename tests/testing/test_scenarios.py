"""Scenario files, through `zxemu test` and through pytest."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from tests.outside import media
from zxemu.cli import main

pytest_plugins = ["pytester"]

GREETER = """\
10 INPUT n$
20 LET x=1/3: DIM a(2): LET a(2)=7
30 PRINT AT 2,4;"Hello ";n$
40 LPRINT "paper"
50 POKE 40000,PEEK 40001+1
60 IF INKEY$<>"q" THEN GO TO 60
70 IF IN 31<>16 THEN GO TO 70
80 CLS: OUT 199,CODE "!": OUT 207,4
90 PRINT y
"""
START = '{ load = "greeter.bas" }, { type = "Ada\\n" }, { wait = "Hello" }'
EVERY_STEP = """
version = 1
name = "greeting"
model = [48, "128k"]
machine = { joystick = "kempston", fast_load = true }
steps = [
  { load = "greeter.bas", autorun = false },
  { expect_report = 0 },
  { poke = [0, 9], address = 40000 },
  { execute = "LET z=1" },
  { enter = "RUN" },
  { wait = 0.5 },
  { press = "a", times = 2, frames = 3 },
  { press = ["CAPS", "b"] },
  { type = "£\\n" },
  { expect = "Hello aaB£", row = 2, column = 4 },
  { expect_pattern = '^ +Hello \\w+' },
  { expect_variables = { x = 0.333333333, "N$" = "aaB£", "a()" = [0, 7] } },
  { expect_memory = [10, 9], address = 0x9C40 },
  { screenshot = "shots/{model}.png" },
  { expect_picture = "shots/{model}.png" },
  { hold = "q" },
  { wait = 0.1 },
  { hold = [] },
  { joystick = "fire" },
  { wait_frames = 1 },
  { expect_absent = "Hello" },
  { expect_exit = 4 },
  { expect_output = "!" },
  { expect_report = "2" },
]
"""


@pytest.fixture
def zxemu_test(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("suite").mkdir()
    Path("suite/greeter.bas").write_text(GREETER)

    def run(text, *arguments):
        Path("suite/a.zx.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return CliRunner().invoke(main, ["test", *arguments], catch_exceptions=False)

    return run


def test_every_step(zxemu_test):
    Path("suite/greeter.bas").write_text(GREETER.replace('LPRINT "paper"', "REM"))
    result = zxemu_test(EVERY_STEP)
    assert result.exit_code == 0, result.output
    assert result.stdout.splitlines() == [
        f"passed  {Path('suite/a.zx.toml')}: greeting[48k]",
        f"passed  {Path('suite/a.zx.toml')}: greeting[128k]",
        "2 passed.",
    ]


@pytest.mark.parametrize(
    ("step", "complaint"),
    [
        ('wait = "Bye", timeout = 0.1', "'Bye' did not appear"),
        ('expect = "Bye"', "after 5 emulated seconds, 'Bye' is not on the screen"),
        ('expect = "Hello", row = 2, column = 3, timeout = 0', "row 2 is '    Hello Ada'"),
        ('expect = "Hello", column = 3, timeout = 0', "not in that column"),
        ('expect_absent = "Ada", timeout = 0', "still on the screen"),
        ('expect_pattern = "^Hello", timeout = 0', "nothing on the screen matches"),
        ("expect_variables = { x = 0.333, q = 1 }, timeout = 0", "not 0.333 and there is no var"),
        ("expect_memory = 2, address = 40000, timeout = 3", "holds [1]"),
        ("expect_report = 0, timeout = 0.1", "did not give its report"),
        ('expect_printer = "pepper", timeout = 3', "the paper is 'paper"),
        ('expect_picture = "a.png"', "zxemu test --update"),
        ('expect_output = "x", timeout = 0', "the output is ''"),
        ("expect_exit = 0, timeout = 0", "has not exited"),
    ],
)
def test_a_failure_names_its_step_and_shows_the_machine(zxemu_test, step, complaint):
    result = zxemu_test(f"steps = [{START}, {{ {step} }}]")
    assert result.exit_code == 1
    assert f"a.zx.toml: step 4, {{ {step} }}: " in result.stderr
    assert complaint in result.stderr
    assert result.stderr.count("|    Hello Ada") == 1
    assert Path("zx-artefacts/suite-a.zx.toml.szx").exists()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('steps = [{ wait = 0 }, { expct = "a" }]', 'step 2, { expct = "a" }: there is no step'),
        ('steps = [{ Press = "a" }]', "Did you mean 'press'?"),
        ('steps = [{ press = "a", timse = 2 }]', "Did you mean 'times'?"),
        ('steps = [{ press = "a", wait = 2 }]', "does both press and wait"),
        ('steps = [{ press = "ENTRE" }]', 'step 1, { press = "ENTRE" }: There is no key'),
        ("steps = [{ timeout = 2 }]", "does nothing"),
        ('steps = ["load"]', "a step is a table"),
        ("steps = [{ wait = nan }]", "wait must be"),
        ("steps = [{ wait = 5, timeout = 5 }]", "in quotes"),
        ("steps = [{ expect = 42 }]", "some text in quotes"),
        ('steps = [{ expect = "" }]', "some text in quotes"),
        ('steps = [{ expect_pattern = "(" }]', "regular expression"),
        ("steps = [{ poke = 1 }]", "needs an address"),
        ("steps = [{ poke = [1, 2], address = 65535 }]", "past the last"),
        ('steps = [{ load = "greter.bas" }]', "greeter.bas?"),
        ("[[step]]\nwait = 1", "Did you mean 'steps'?"),
        ("", "has no steps"),
        ("version = 2\nnovelty = 1", "Upgrade zxemu"),
        ('model = "49k"\nsteps = [{ wait = 0 }]', "no model called '49k'"),
        ("machine = { ram = 3 }\nsteps = [{ wait = 0 }]", "RAM in K cannot be 3"),
        (
            "steps = [\n{ load = “a” }]",
            "Use straight quotes and plain spaces.\n    { load = “a” }]",
        ),
        (b"\x13\0\0\0\xff\x81", "is not a scenario"),
    ],
)
def test_a_bad_scenario_names_its_file_and_the_cure(zxemu_test, text, complaint):
    result = zxemu_test(text)
    assert result.exit_code == 2
    assert "a.zx.toml: " in result.stderr
    assert complaint in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_as_windows_saves_it(zxemu_test, encoding):
    text = "[[steps]]\r\nexecute = 'PRINT \"£\"'\r\n\r\n[[steps]]\r\nexpect = '£'\r\n"
    assert zxemu_test(text.encode(encoding)).exit_code == 0


def test_the_program_chooses_the_model(zxemu_test):
    media("roms/zx80.rom")
    assert zxemu_test('steps = [{ load = "boggle" }, { wait = "NEWLINE" }]').exit_code == 0


def test_junit_and_coverage(zxemu_test):
    Path("suite/b.zx.toml").write_text('steps = [{ expect = "<\\u0001>", timeout = 0 }]')
    Path("suite/c.zx.toml").write_text("steps = 1")
    Path("suite/d.zx.toml").write_text('model = "16k"\nsteps = [{ wait = 0 }]')
    result = zxemu_test(f"steps = [{START}]", "--junit=out/r.xml", "--lcov=l.info", "-m48k")
    assert result.exit_code == 2
    assert "1 passed, 1 failed, 1 not run, 1 skipped." in result.stdout
    suite = ElementTree.parse("out/r.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == list("4111")
    assert [[child.tag for child in case] for case in suite] == [
        [], ["failure"], ["error"], ["skipped"],
    ]  # fmt: skip
    assert "1982 Sinclair" in suite[1][0].text
    assert "DA:2,1\nDA:3,1\n" in Path("l.info").read_text()


def test_pictures_update(zxemu_test):
    text = 'steps = [{ expect_picture = "p/a.png", border = false }]'
    assert [zxemu_test(text, *flag).exit_code for flag in ([], ["--update"], [])] == [1, 0, 0]


def test_a_missing_rom(zxemu_test, monkeypatch):
    monkeypatch.setattr("zxemu.media.roms.find_rom", lambda *_: None)
    text = 'model = "zx81"\nmachine = { ram = 4, printer = false }\nsteps = [{ wait = 0 }]'
    assert [zxemu_test(text, *flag).exit_code for flag in ([], ["--skip-missing-roms"])] == [3, 0]


def test_nothing_to_run_is_an_error(zxemu_test):
    Path("empty").mkdir()
    assert "holds no scenario" in zxemu_test("", "empty").stderr
    assert zxemu_test("", "absent.toml").exit_code == 2


def test_pytest_collects_them(pytester, run_pytest):
    pytester.makefile(
        ".zx.toml",
        good='model = ["48k", "128k"]\nsteps = [{ expect = "Sinclair" }]',
        bad='steps = [{ expect = "Amstrad", timeout = 0 }]',
    )
    result = run_pytest("--junitxml=r.xml")
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["bad.zx.toml: step 1, *", "23 |© 1982*", "Screenshot: *"])
    assert "1982" in (pytester.path / "r.xml").read_text(encoding="utf-8")
    run_pytest("good.zx.toml", "--zx-model=16k").assert_outcomes(skipped=1)
    pytester.makefile(".zx.toml", bad="steps = [{ wiat = 1 }]")
    run_pytest().stdout.fnmatch_lines(["bad.zx.toml: step 1, { wiat = 1 }: *'wait'?"])
