import threading

import pytest

from zxemu.errors import ZxError, ZxWarning
from zxemu.player.session.remembered import games_file, recall, recent_files, remember


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_config_path", lambda _: tmp_path)


@pytest.mark.parametrize(
    "damage", [b"", b'{"games": {', b"\xff\x00", b"[]", b'{"games": {"a": 1}}', b'{"recent": [1]}']
)
def test_a_damaged_file_is_kept_and_started_afresh(tmp_path, damage):
    games_file().write_bytes(damage)
    assert (recall("a", "keys"), recent_files()) == (None, [])
    with pytest.warns(ZxWarning, match="damaged"):
        remember("a", "A", "keys", {"up": "Q"})
    assert recall("a", "keys") == {"up": "Q"}
    assert (tmp_path / "games.damaged-1.json").read_bytes() == damage


def test_a_later_version_is_left_alone():
    games_file().write_text('{"version": 2, "games": []}')
    with pytest.raises(ZxError, match="later zxemu"):
        remember("a", "A", "keys", {})
    assert games_file().read_text() == '{"version": 2, "games": []}'


def test_writers_at_once_lose_nothing():
    writers = [threading.Thread(target=remember, args=(str(n), "", "n", n)) for n in range(20)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert [recall(str(n), "n") for n in range(20)] == list(range(20))
