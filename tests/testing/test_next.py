"""The plugin and scenario files, on a Next that runs NextZXOS."""

from tests.outside import media
from zxemu.testing.booting import booted

pytest_plugins = ["pytester"]


def test_a_scenario_and_the_plugin_can_name_the_next(pytester, run_pytest):
    media("next/sd")
    pytester.makefile(".bas", sum='10 PRINT "SUM ";6*7')
    steps = 'steps = [{ load = "sum.bas" }, { wait = "SUM 42" }]'
    pytester.makefile(".zx.toml", test_sum=f'version = 1\nmodel = "next"\n{steps}')
    pytester.makepyfile(
        """
        import pytest

        @pytest.mark.zx_models("next")
        def test_it(zx):
            zx.load("sum.bas")
            zx.run_until(text="SUM 42")
            assert len(zx.pages) == 224
        """
    )
    run_pytest().assert_outcomes(passed=2)


def test_a_scenarios_card_is_a_folder_beside_it(pytester, run_pytest):
    media("next/sd")
    pytester.makefile(".txt", **{"suite/files/level": "x"})
    pytester.makefile(".bas", **{"suite/cat": "10 CAT"})
    steps = 'steps = [{ load = "cat.bas" }, { expect = "level.txt" }]'
    scenario = f'model = "next"\nmachine = {{ card = "files" }}\n{steps}'
    pytester.makefile(".zx.toml", **{"suite/test_card": scenario})
    run_pytest().assert_outcomes(passed=1)


def test_a_card_is_made_from_its_folder_as_it_is_now(tmp_path):
    media("next/sd")
    for level in (b"first", b"second"):
        (tmp_path / "level.dat").write_bytes(level)
        assert booted("next", card=tmp_path).card.read("level.dat") == level
