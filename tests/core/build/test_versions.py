import tomllib
from importlib import metadata
from pathlib import Path

import pytest

import zxemu
from zxemu.core.build import parts, versions


def test_pip_is_given_the_same_bounds():
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text("utf-8"))
    for name, (first, beyond) in versions.TESTED.items():
        assert f"{name}>={first},<{beyond}" in project["project"]["dependencies"]


@pytest.mark.parametrize(
    ("package", "version"),
    [("numba", "0.65.1"), ("numba", "0.69.0rc1"), ("numba", "1.0"), ("llvmlite", "0.5.0")],
)
def test_another_version_is_refused_before_compiling(package, version, monkeypatch, tmp_path):
    installed = {"numba": "0.68.9", "llvmlite": "0.48.0"}
    monkeypatch.setattr(metadata, "version", installed.get)
    monkeypatch.setenv("ZXEMU_CACHE", str(tmp_path))
    versions.check_versions()
    installed[package] = version
    with pytest.raises(zxemu.ZxError, match=f"{package} {version} is installed.*pip install"):
        parts.object_code("bare", watched=False)
