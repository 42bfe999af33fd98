import pytest

import zxemu
from tests.player.games import listing, tape_that_prints


@pytest.mark.parametrize("model", ["48k", "128k", "plus2a", "ts2068", "zx81"])
def test_following_the_hint_starts_the_program(start, tmp_path, model):
    file = tmp_path / ("a.p" if model == "zx81" else "a.tap")
    window = start(zxemu.open(tape_that_prints(file, "HELLO", model), model))
    window.run(300)
    assert "does not start by itself" in window.messages
    if "menu" in window.messages:
        window.tap("SPACE", " ")
        window.run(100)
        window.tap("DOWN")
        window.type("\n")
        window.run(100)
    window.type("run\n" if "type RUN" in window.messages else "r\n")
    window.run(150)
    assert window.machine.screen.text().startswith("HELLO")


@pytest.mark.parametrize("line", ["10 PRINT 1", "10 INPUT a", "10 PAUSE 0"])
def test_a_program_that_started_gets_no_hint(start, tmp_path, line):
    window = start(zxemu.open(listing(tmp_path, line)))
    window.run(200)
    assert "RUN" not in window.messages
