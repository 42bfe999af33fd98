"""Describing a machine works whatever its memory holds."""

import random

import pytest

from zxemu.basic.areas import AREAS
from zxemu.frontends.prompt import Prompt
from zxemu.models import MODELS
from zxemu.testing.artefacts import failure_report


def test_a_variable_with_a_space_poked_into_its_name_is_still_listed(zx):
    zx.basic.execute("10 LET abc=1\n20 POKE PEEK 23627+256*PEEK 23628+1,32\nRUN")
    assert dict(zx.basic.variables) == {"a c": 1}


def scramble(zx, dice):
    """Random RAM. Usually BASIC's pointers are then put in order, so that it is all read."""
    zx.memory[0x4000:] = dice.randbytes(0xC000)
    areas = AREAS[MODELS[zx.model].dialect]
    if dice.random() < 0.8:
        start = areas.first_address
        end = start + dice.randrange(3000)
        for pointer, value in (
            (areas.program_pointer, start),
            (areas.program_end_pointer, end),
            (areas.variables_pointer, end),
            (areas.edit_line_pointer, end + 2000),
            (areas.line_number, 10),
        ):
            if pointer:
                zx.memory[pointer : pointer + 2] = value.to_bytes(2, "little")
        zx.memory[start : start + 4] = bytes([0, 10, dice.randrange(256), 0])
        zx.memory[end] = dice.randrange(0x40, 0x100)
    zx.cpu.pc, zx.cpu.sp, zx.cpu.i = (
        dice.randrange(65536),
        dice.randrange(65536),
        dice.randrange(256),
    )


@pytest.mark.zx_models("all")
def test_random_memory_can_be_described(zx, tmp_path, capsys):
    for seed in range(25):
        scramble(zx, random.Random(seed))
        zx.run(frames=seed % 4)
        report = failure_report(zx, tmp_path, "scrambled")
        assert "Snapshot:" in report
        prompt = Prompt(zx)
        for command in ("vars", "list", "screen", "regs", "dis", "mem pc"):
            prompt.onecmd(command)
        assert prompt.exit_code == 0
        shown = report + capsys.readouterr().out
        assert not [c for c in shown if c != "\n" and (c < " " or "\x7f" <= c <= "\x9f")]
