"""A model made from a record alone is saved as the standard machine that it is."""

import warnings
from dataclasses import replace

import pytest

from tests.formats.samples import SPECTRUMS, snapshot
from zxemu.errors import FormatError
from zxemu.formats.writing import encode
from zxemu.models import MODELS


def outcome(state, name, version):
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            result = encode(state, name, z80_version=version)
            result = result[:8] + result[result.find(b"Z80R") :] if name == "x.szx" else result
        except FormatError as error:
            result = str(error)
    return result, [str(warning.message) for warning in caught]


@pytest.mark.parametrize("model", [*SPECTRUMS, "zx81"])
@pytest.mark.parametrize(
    ("name", "version"), [("x.szx", 3), ("x.z80", 3), ("x.z80", 1), ("x.sna", 3), ("x.scr", 3)]
)
def test_a_renamed_model_is_saved_as_the_standard_one(model, name, version, monkeypatch):
    monkeypatch.setitem(MODELS, "mine", replace(MODELS[model], name="mine"))
    state = replace(snapshot(model), port_f4=0, port_ff=0)
    assert outcome(replace(state, model="mine"), name, version) == outcome(state, name, version)


@pytest.mark.parametrize("name", ["x.szx", "x.z80"])
def test_a_machine_that_a_format_has_no_number_for_is_refused(name, monkeypatch):
    monkeypatch.setitem(MODELS, "mine", replace(MODELS["128k"], name="mine", standard_name="mine"))
    with pytest.raises(FormatError, match=r"cannot name .* Write a \.zxstate"):
        encode(replace(snapshot("128k"), model="mine"), name)
