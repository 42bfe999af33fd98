"""The .pok reader."""

import random

import pytest

from zxemu import FormatError
from zxemu.formats.pokes import MAX_POK_BYTES, Poke, Trainer, parse_trainers

POK = b"""NInfinite lives\r
M  8 40000   0  53\r
Z  3 49153 195   0\r
NNumber of lives\r
Z  8 40001 256   0\r
Y\r
"""


def test_banks_questions_and_originals():
    lives, number = parse_trainers(POK, "a.pok")
    assert lives == Trainer("Infinite lives", (Poke(40000, 0, None, 53), Poke(49153, 195, 3, 0)))
    assert lives.originals == (Poke(49153, 0, 3), Poke(40000, 53))
    assert (lives.asks_for_value, number.asks_for_value, number.originals) == (False, True, ())


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "holds no pokes"),
        (b"Z 8 1 1 1", "not a .pok"),
        (b"Na\nZ 8 65536 1 1", "line 2 has a number"),
        (b"Na\nZ 8 40000 257 1", "line 2 has a number"),
        (b"Na\n\nZ 8 x", "line 3 is neither"),
        pytest.param(POK + b" " * MAX_POK_BYTES, "limit of 1 MiB", id="large"),
    ],
)
def test_a_bad_file_is_explained(data, message):
    with pytest.raises(FormatError, match=f"a.pok: .*{message}"):
        parse_trainers(data, "a.pok")


def test_any_damage_gives_sound_trainers_or_a_format_error():
    chance, outcomes = random.Random(1), set()
    for _ in range(2000):
        data = bytearray(POK)
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(data))
            data[at : at + chance.randint(0, 2)] = chance.choices(b"0159 \nNMZY\0\x1b\xff", k=1)
        try:
            trainers = parse_trainers(bytes(data), "a.pok")
        except FormatError:
            outcomes.add("refused")
            continue
        outcomes.add("read")
        assert all(trainer.name.isprintable() and trainer.pokes for trainer in trainers)
        for poke in (poke for trainer in trainers for poke in trainer.pokes):
            assert poke.address <= 0xFFFF
            assert poke.value in (None, *range(256))
            assert poke.bank in (None, *range(8))
    assert outcomes == {"read", "refused"}
