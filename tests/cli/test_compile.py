"""`zxemu compile`, with stand-ins for the compiler and the translator."""

import pytest

from tests.basic.helpers import zxemu
from zxemu.core.build import cache, parts
from zxemu.core.translation import supply
from zxemu.media import roms


@pytest.fixture
def made(monkeypatch, folder):
    made = []

    def compile_part(part, is_baseline, report):
        made.append((" ".join(part), is_baseline))
        return b"code"

    def translate(rom, is_baseline):
        made.append((rom, is_baseline))
        cache.keep(supply.translation_file(rom, is_baseline), b"code")

    monkeypatch.setattr(parts, "_compile", compile_part)
    monkeypatch.setattr(supply, "translate_ahead", translate)
    monkeypatch.setenv("ZXEMU_CACHE", str(folder / "code"))
    monkeypatch.delenv("ZXEMU_TRANSLATE", raising=False)
    return made


@pytest.mark.parametrize("options", [[], ["--baseline"]])
def test_a_model_gets_its_cores_and_roms_once(made, folder, options):
    result = zxemu("compile", "--model", "128k", *options)
    assert (result.exit_code, result.stdout) == (0, f"{folder / 'code'}\n")
    cores = {f"spectrum {build}" for build in ("plain", "devices", "watched", "step")}
    images = {roms.find_rom(name).data for name in ("128-0", "128-1")}
    assert set(made) == {(each, bool(options)) for each in cores | images}
    assert (zxemu("compile", "--model", "128k", *options).stderr, len(made)) == ("", 6)


def test_missing_roms_are_named_and_not_fetched(made, monkeypatch):
    monkeypatch.setattr(roms, "find_rom", lambda name: None)
    result = zxemu("compile")
    assert (result.exit_code, "not translated: 128-0" in result.stderr) == (0, True)
    assert {name.split()[0] for name, _ in made} == {"bare", "spectrum", "zx8x", "next"}


def test_translation_can_be_left_out(made, monkeypatch):
    zxemu("compile", "--no-translate")
    monkeypatch.setenv("ZXEMU_TRANSLATE", "0")
    zxemu("compile")
    assert {type(each) for each, _ in made} == {str}


def test_an_unwritable_cache_is_refused_before_the_work(made, folder):
    (folder / "code").touch()
    result = zxemu("compile")
    assert (result.exit_code, "Set ZXEMU_CACHE" in result.stderr, made) == (2, True, [])
