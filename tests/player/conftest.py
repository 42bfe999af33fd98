from contextlib import ExitStack

import pytest

from zxemu.player import check_display


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Opens the player on a machine, in this process, with an invisible window."""
    for name, value in {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("platformdirs.user_config_path", lambda _: tmp_path / "config")
    monkeypatch.setattr("platformdirs.user_data_path", lambda _: tmp_path / "saves")
    with ExitStack() as stack:

        def start(machine="48k"):
            from tests.player.puppet import Puppet

            check_display()
            return stack.enter_context(Puppet.opened(machine))

        yield start
