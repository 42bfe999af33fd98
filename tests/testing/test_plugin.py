"""The plugin, tried on small suites as a user would write them."""

import numpy as np
import pytest
from PIL import Image

import zxemu
from zxemu.testing import assert_picture, booted

pytest_plugins = ["pytester"]


@pytest.fixture
def suite(pytester, run_pytest):
    def run(source, *arguments):
        pytester.makepyfile(test_it="import pytest, zxemu\n" + source)
        return run_pytest(*arguments)

    return run


@pytest.mark.zx_models("all")
def test_the_machine_is_at_its_prompt(zx, zx_model):
    assert zx.model == zx_model
    zx.basic.execute("PRINT 6*7")
    zx.run_until(text="42", timeout=1)


def test_machines_are_independent():
    first = booted()
    first.memory[40000] = 7
    assert booted().memory[40000] == 0


@pytest.mark.zx_models("zx81", ram=1)
def test_the_marker_gives_options(zx):
    assert zx.memory[0x4004:0x4006] == b"\x00\x44"  # RAMTOP


MODELS_SUITE = """
def test_plain(zx): pass
@pytest.mark.zx_models("48", "+2")
def test_marked(zx, zx_model): assert zx.model == zx_model
def test_without(): pass
"""


@pytest.mark.parametrize(
    ("arguments", "passed"),
    [
        ([], "plain marked[48k] marked[plus2] without"),
        (["--zx-model", "16k,+2"], "plain[16k] plain[plus2] marked[plus2] without"),
        (["--zx-model=16k", "--zx-model=128"], "plain[16k] plain[128k] without"),
    ],
)
def test_choosing_models(suite, arguments, passed):
    result = suite(MODELS_SUITE, "-rp", *arguments)
    names = [line.partition("::test_")[2] for line in result.outlines if line[:6] == "PASSED"]
    assert (names, result.ret) == (passed.split(), 0)


def test_a_misspelt_model_is_named(suite):
    suite("", "--zx-model=49k").stderr.fnmatch_lines(["*no model called '49k'*"])
    result = suite("@pytest.mark.zx_models('zx82')\ndef test_a(zx): pass")
    result.stdout.fnmatch_lines(["*test_a: There is no model called 'zx82'*"])


def test_a_marker_that_cannot_work_is_explained(suite):
    result = suite(
        "@pytest.mark.zx_models('48k', rams=1)\ndef test_a(zx): pass\n"
        "@pytest.mark.zx_models('48k')\ndef test_b(): pass"
    )
    result.stdout.fnmatch_lines(["*no option 'rams'. Choose from: ram,*", "*does nothing here*"])


@pytest.mark.parametrize("start", ["(zx):", "():\n    zx = zxemu.Machine()"])
def test_a_failure_shows_the_machine(suite, pytester, start):
    result = suite(
        f"def test_a{start}\n"
        "    zx.basic.enter('10 LET n=3: PRINT \"hello\": PRINT m')\n"
        "    zx.basic.execute('RUN')",
        "--junitxml=out.xml",
    )
    result.stdout.fnmatch_lines(
        [
            "*zxemu: zx*",
            " 0 |hello *|",
            'BASIC line 10 LET n=3: PRINT "hello": PRINT m',
            "n=3",
            "AF=* IY=5C3A *",
            "Screenshot: zx-artefacts/test_it.py-test_a.png",
        ]
    )
    assert "|hello" in (pytester.path / "out.xml").read_text()
    assert zxemu.open(pytester.path / "zx-artefacts/test_it.py-test_a.szx").basic.line == 10
    assert Image.open(pytester.path / "zx-artefacts/test_it.py-test_a.png").size == (352, 296)


def test_a_timeout_shows_the_screen_once(suite):
    result = suite("def test_a(zx): zx.run_until(text='never', timeout=0.1)", "-rN")
    assert result.stdout.str().count("1982 Sinclair") == 1
    assert "waiting.py" not in result.stdout.str()


def test_a_folder_that_cannot_be_made_hides_nothing(suite):
    result = suite("def test_a(zx): assert 0", "--zx-artefacts=test_it.py/sub")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*1982 Sinclair*", "Not saved: *cannot be made*"])


def test_a_missing_rom_fails_or_skips(suite, monkeypatch, tmp_path):
    monkeypatch.setenv("ZXEMU_MEDIA", str(tmp_path))
    monkeypatch.setattr("zxemu.media.roms.find_rom", lambda *_: None)
    source = (
        "@pytest.mark.zx_models('zx80', ram=2, stereo=True)\ndef test_a(zx): pass\n"
        "def test_b(): zxemu.Machine('zx81')"
    )
    result = suite(source)
    result.assert_outcomes(failed=1, errors=1)
    result.stdout.fnmatch_lines(["MissingRom: *", "*zx_missing_rom*"])
    result = suite(source, "-o", "zx_missing_rom=skip", "-rs")
    result.assert_outcomes(skipped=2)
    result.stdout.fnmatch_lines(["SKIPPED*ZX80*"])


PICTURE_SUITE = """
def test_a(zx, zx_picture):
    zx.basic.execute("PRINT AT 3,5;'{}'".replace("'", '"'))
    zx.run(frames=2)
    zx_picture(zx)
    zx_picture(zx, "paper.png", border=False)
"""


def test_pictures_are_stored_and_compared(suite, pytester):
    suite(PICTURE_SUITE.format("  ")).stdout.fnmatch_lines(["*no picture*", "*--zx-update*"])
    suite(PICTURE_SUITE.format("  "), "--zx-update").assert_outcomes(passed=1)
    assert Image.open(pytester.path / "pictures/test_it/test_a.png").size == (352, 296)
    assert Image.open(pytester.path / "paper.png").size == (256, 192)
    suite(PICTURE_SUITE.format("  ")).assert_outcomes(passed=1)

    result = suite(PICTURE_SUITE.format("██"))
    result.stdout.fnmatch_lines(["*128 pixels differ*rows 3-3 and columns 5-6*"])
    diff = np.asarray(Image.open(pytester.path / "zx-artefacts/test_it.py-test_a.diff.png"))
    rows, columns = (diff == (255, 0, 128)).all(axis=2).nonzero()
    assert (len(rows), rows.min(), columns.min()) == (128, 48 + 24, 2 * 352 + 48 + 40)


def test_odd_pictures_are_explained(zx, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert_picture(zx, "a.png", update=True)
    with pytest.raises(AssertionError, match="is 352x296, but the picture is 256x192"):
        assert_picture(zx, "a.png", border=False)
    zx.call(0x2297, a=2)  # the ROM's BORDER
    zx.run(frames=2)
    with pytest.raises(AssertionError, match="all in the border"):
        assert_picture(zx, "a.png")
    (tmp_path / "a.png").write_text("not a picture")
    with pytest.raises(zxemu.FormatError, match="not a readable PNG"):
        assert_picture(zx, "a.png")


def test_unused_it_imports_nothing_heavy(pytester):
    pytester.makepyfile(
        "import sys\n"
        "def test_a():\n"
        "    assert 'zxemu.testing.plugin' in sys.modules\n"
        "    assert not {'numpy', 'llvmlite', 'PIL', 'zxemu.models'} & set(sys.modules)"
    )
    pytester.runpytest_subprocess("-p", "no:hypothesispytest").assert_outcomes(passed=1)


COVERED_SUITE = """
@pytest.mark.parametrize("answer", ["1", "2"])
def test_a(zx, answer):
    zx.load("other.bas")
    zx.basic.wait_for_report()
    zx.load("game.bas")
    zx.type(answer + "\\n")
    zx.basic.wait_for_report()
def test_b(zx):
    assert zx.model == "48k" and 0
"""


def check_spread_over_workers(pytester):
    (pytester.path / "game.bas").write_text("1 INPUT a: GO TO a*10\n10 STOP\n20 STOP\n30 STOP\n")
    (pytester.path / "other.bas").write_text("30 CLS\n")
    (pytester.path / "a.zx.toml").write_text(
        'steps = [{ load = "game.bas" }, { type = "1\\n" }, { expect_report = 9 }]'
    )
    pytester.makepyfile(test_it="import pytest\n" + COVERED_SUITE)
    result = pytester.runpytest_subprocess("-n2", "--zx-lcov=out/lcov.info")
    result.assert_outcomes(passed=3, failed=1)
    result.stdout.fnmatch_lines(["*1982 Sinclair*", "game.bas: 3 of 4 BASIC lines ran."])
    assert (pytester.path / "out/lcov.info").read_text().replace("\n", " ") == (
        "TN: SF:game.bas DA:1,3 DA:2,2 DA:3,1 DA:4,0 LF:4 LH:3 end_of_record "
        "TN: SF:other.bas DA:1,2 LF:1 LH:1 end_of_record "
    )
    return result


def test_xdist_brings_back_reports_and_coverage(pytester):
    check_spread_over_workers(pytester)


@pytest.mark.slow
def test_xdist_from_a_cold_cache(pytester, monkeypatch):
    monkeypatch.setenv("ZXEMU_CACHE", str(pytester.path / "cold"))
    assert check_spread_over_workers(pytester).stderr.str().count("compiling") == 1


def test_the_command_line_plugs_addons_into_fixtures_and_scenarios(pytester, run_pytest):
    pytester.makepyfile(
        """
        import pytest

        @pytest.mark.zx_models(addons=["ay"])
        def test_both(zx):
            assert zx.addons == ("ay", "mouse")
        """
    )
    steps = 'steps = [{ execute = "PRINT 1000+IN 64479" }, { expect = "1000" }]'
    (pytester.path / "mouse.zx.toml").write_text(steps)
    run_pytest().assert_outcomes(failed=2)
    run_pytest("--zx-addon", "mouse").assert_outcomes(passed=2)
