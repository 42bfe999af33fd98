import re

import pytest

from zxemu import FormatError
from zxemu.player.settings import Settings, load_settings, save_setting

# Users keep this file, so this text must load for ever. Add newer texts beside it.
VERSION_1 = """
version = 1
keyboard = "positional"
arrows_as_joystick = true
joystick = "timex"
joystick_port = 2
volume = 35
muted = true
sound_buffer_ms = 120
border = "small"
scaling = "fit"
window_scale = 4
fullscreen = true
scanlines = true
steady_picture = true
hurry_tapes = false
save_folder = "~/zx"
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "settings.toml"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_version_1_file_loads(file, encoding):
    file.write_text(VERSION_1, encoding, newline="\r\n")
    assert load_settings(file) == Settings(
        "positional", True, "timex", 2, 35, True, 120, "small", "fit", 4, True, True, True, False,
        "~/zx",
    )  # fmt: skip


def test_no_file_means_the_defaults(file):
    assert load_settings(file) == Settings()


def test_a_later_versions_file_gives_what_is_understood(file):
    file.write_text('version = 2\nvolume = 10\nshader = "crt"\nborder = "huge"\n')
    assert load_settings(file) == Settings(volume=10)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"volume = loud", "is not valid TOML"),
        (b"volume = 101", "volume must be a whole number from 0 to 100, not 101"),
        (b"volume = true", "volume must be a whole number"),
        (b'border = "wide"', 'border must be "none" or "small"'),
        (b"scanline = true", "there is no setting 'scanline' (did you mean scanlines)"),
        (b"[sound]", "there is no setting 'sound'"),
        (b'save_folder = "caf\xe9"', "is not UTF-8"),
    ],
)
def test_a_bad_file_names_the_line_and_is_not_overwritten(file, line, cause):
    text = b"# mine\nmuted = true\n" + line + b"\n"
    file.write_bytes(text)
    with pytest.raises(FormatError, match=re.escape(f"{file}, line 3: {cause}")):
        load_settings(file)
    with pytest.raises(FormatError):
        save_setting(file, "muted", False)
    assert file.read_bytes() == text


def test_saving_changes_one_line_and_keeps_comments(file):
    file.write_text("# mine\nvolume = 10  # quiet\n")
    save_setting(file, "volume", 20)
    save_setting(file, "border", "none")
    assert file.read_text() == '# mine\nvolume = 20  # quiet\nborder = "none"\n'


def test_the_first_change_writes_a_file_that_explains_itself(tmp_path):
    file = tmp_path / "new" / "settings.toml"
    save_setting(file, "scanlines", True)
    assert load_settings(file) == Settings(scanlines=True)
    assert '# Scaling: "whole" or "fit"' in file.read_text()
