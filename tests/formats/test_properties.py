"""Seeded property tests: damage never gives anything but FormatError, and nothing is lost."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats import fuzzing, samples
from tests.formats.samples import converted, opened, waveform

SEEDS = fuzzing.seeds()
EDITS = st.lists(
    st.tuples(st.integers(1, 120) | st.integers(1, 9000), st.integers(0, 4), st.binary(max_size=4)),
    min_size=1,
    max_size=4,
)


@pytest.mark.parametrize("number", range(len(SEEDS)))
@settings(max_examples=15)
@given(edits=EDITS, kept=st.none() | st.floats(0, 1))
def test_a_damaged_file_opens_or_raises_format_error(number, edits, kept):
    case = bytearray(SEEDS[number])
    for place, removed, added in edits:
        start = 1 + place % len(case)
        case[start : start + removed] = added
    fuzzing.check(bytes(case if kept is None else case[: 1 + int(kept * len(case))]))


LENGTH = st.integers(1, 6000)
BLOCK = st.one_of(
    st.builds(samples.tone, LENGTH, st.integers(1, 9)),
    st.builds(samples.pause, st.integers(1, 30)),
    st.builds(samples.turbo, st.binary(max_size=3), st.integers(0, 3), st.integers(1, 8)),
    st.just(samples.generalized()),
    st.builds(lambda level: samples.sized(b"\x2b", bytes([level])), st.integers(0, 1)),
    st.builds(lambda byte: b"\x15\x4f\0\0\0\x08\1\0\0" + bytes([byte]), st.integers(0, 255)),
)


@settings(max_examples=60)
@given(st.lists(BLOCK, max_size=6), st.integers(1, 20))
def test_any_tape_sounds_the_same_in_any_window_and_as_pzx(blocks, limit):
    tape = opened(samples.tzx(*blocks, samples.pause(9)))
    assert waveform(tape, limit=limit) == waveform(tape) == waveform(converted(tape, "pzx"))
    assert converted(tape, "tzx") == tape


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.sampled_from(b"\0\xed\1"), st.sampled_from([1, 2, 4, 5, 255, 256, 257]))),
    st.sampled_from([1, 3]),
)
def test_any_memory_survives_z80_packing(runs, version):
    state = samples.snapshot("48k")
    memory = b"".join(bytes([byte]) * count for byte, count in runs)[:0x4000]
    state.banks |= {5: memory.ljust(0x4000, b"\2"), 0: memory.rjust(0x4000, b"\2")}
    assert converted(state, "z80", z80_version=version).banks == state.banks
