"""The plugin and scenario files, on a Next that runs NextZXOS."""

from tests.outside import media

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
