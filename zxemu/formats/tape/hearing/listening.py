"""Finds the blocks in recorded pulses, so that a recording can be browsed and loaded quickly.

The pulses are kept as they are. Each stretch only gains a note of what a ROM would read from it.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zxemu.formats.tape import blocks
from zxemu.formats.tape.blocks import MS_TSTATES, TAPE_HZ, DataBlock, Recording, RomBlock, Zx8xBlock
from zxemu.formats.tape.cassette import Block
from zxemu.formats.tape.contents import Tape
from zxemu.formats.tape.header import Header, checksum
from zxemu.formats.tape.playing.rendering import Lengths
from zxemu.formats.tape.steering import check_block_count
from zxemu.formats.tape.zx8x import from_tape_bytes

Tstates = NDArray[np.float32]

_PILOT_CYCLE = 2 * blocks.PILOT_TSTATES
_MIN_PILOT_PULSES = 512
# Cycles (two pulses) as fractions of the pilot's, which makes them independent of tape speed.
# The ROM saves sync as 0.32, a zero as 0.39 and a one as 0.79.
_SHORTEST_BIT, _ZERO_OR_ONE, _LONGEST_BIT = 0.2, 0.59, 0.93
_MAX_BLOCK_BITS = 8 * 0x10002

_ZX8X_GAP_TSTATES = 2400  # longer than a pulse, shorter than the silence after a bit
_ZX8X_LONGEST_BIT_TSTATES = 8 * MS_TSTATES
_ZX8X_ZERO_OR_ONE_PULSES = 12  # a zero has 7 pulses between its silences, a one 17
_ZX8X_MIN_BITS = 8 * 40


class _Heard(NamedTuple):
    """A block, and the pulses at which its lead starts, its bits start, and its bits end."""

    start: int
    first_bit: int
    end: int
    block: RomBlock


def tape_of_pulses(lengths: Lengths, rate_hz: int, first_level: int) -> Tape:
    pulses = lengths.astype(np.float32) * np.float32(TAPE_HZ / rate_hz)
    found = list(_spectrum_blocks(pulses)) or list(_zx8x_blocks(pulses))
    check_block_count(2 * len(found))

    def stretch(start: int, end: int) -> Recording:
        return Recording(lengths[start:end].tobytes(), rate_hz, (first_level + start) & 1)

    pieces: list[Block] = []
    done = 0
    for n, heard in enumerate(found):
        if _has_signal(pulses[done : heard.start]):
            pieces.append(stretch(done, heard.start))
            done = heard.start
        following = found[n + 1].start if n + 1 < len(found) else len(lengths)
        end = heard.end if _has_signal(pulses[heard.end : following]) else following
        piece = replace(stretch(done, end), lead_pulses=heard.first_bit - done)
        if isinstance(heard.block, Zx8xBlock):
            pieces.append(_mended_zx8x(piece, heard.block, heard.end - done))
        else:
            pieces.append(
                _mended_spectrum(piece, heard.block, heard.end - done, end == len(lengths))
            )
        done = end
    if done < len(lengths):
        pieces.append(stretch(done, len(lengths)))
    return Tape(pieces)


def _mended_zx8x(piece: Recording, block: Zx8xBlock, end: int) -> Block:
    """Its loader needs low silences, and a long one first. Failing that, the sound is made anew."""
    tstates = np.frombuffer(piece.lengths, "<u4")[:end] * (TAPE_HZ / piece.rate_hz)
    parities = set((np.flatnonzero(tstates > _ZX8X_GAP_TSTATES) & 1).tolist())
    lead_tstates = tstates[: piece.lead_pulses][-1:].sum()
    if len(parities) != 1 or lead_tstates < blocks.ZX8X_LEAD_MS * MS_TSTATES // 2:
        return block
    return replace(piece, first_level=parities.pop(), decoded=block)


def _mended_spectrum(piece: Recording, block: DataBlock, end: int, is_last: bool) -> Block:
    """The last pulse needs an edge, which is lost where sound fades or the recording stops."""
    lengths = np.frombuffer(piece.lengths, "<u4").astype(np.int64)
    half, last = lengths[end - 2 : end]
    if last > 2 * half + 1:
        lengths = np.concatenate([lengths[: end - 1], [half, last - half], lengths[end:]])
    pause_ms = min(0xFFFF, round(1000 * int(lengths[end:].sum()) / piece.rate_hz))
    return replace(
        piece,
        lengths=lengths.astype("<u4").tobytes(),
        pause_ms=int(is_last and end == len(lengths)),
        decoded=replace(block, pause_ms=pause_ms),
    )


def _has_signal(pulses: Tstates) -> bool:
    """Whether pulses come in like pairs anywhere, as in every tape encoding and not in hiss."""
    is_twin = (np.abs(np.diff(pulses)) <= 0.25 * pulses[1:]) & (pulses[1:] > 250)
    window = 64
    rows = is_twin[: len(is_twin) // window * window].reshape(-1, window)
    return bool((rows.sum(axis=1) >= window // 2).any())


def _runs(flags: NDArray[np.bool_], shortest: int) -> list[list[int]]:
    """The start and end of each long run of true flags."""
    bounds = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
    runs: list[list[int]] = bounds[bounds[:, 1] - bounds[:, 0] >= shortest].tolist()
    return runs


def _spectrum_blocks(pulses: Tstates) -> Iterator[_Heard]:
    is_pilot = np.abs(pulses[1:] + pulses[:-1] - _PILOT_CYCLE) < 0.2 * _PILOT_CYCLE
    done, header = 0, None
    for start, last in _runs(is_pilot, _MIN_PILOT_PULSES):
        first_bit = last + 3
        cycle = 2 * float(pulses[last - 256 : last].mean())
        if last < done or pulses[last + 1 : first_bit].sum() > _ZERO_OR_ONE * cycle:
            continue
        size_bytes = header.length + 2 if header else 0
        data = _spectrum_bytes(pulses[first_bit : first_bit + 16 * size_bytes], cycle)
        if not data or len(data) != size_bytes or checksum(data):
            data = _spectrum_bytes(pulses[first_bit:], cycle)
            following = pulses[first_bit + 16 * len(data) :][:20]
            if data.endswith(b"\xff" * 16) and len(following) and following.max() < cycle / 2:
                continue  # those ones were the pilot of a turbo block, with no pause before it
        if data:
            header = Header.parse(data)
            end = first_bit + 16 * len(data)
            yield _Heard(max(start, done), first_bit, end, DataBlock(data))
            done = end


def _spectrum_bytes(pulses: Tstates, pilot_cycle: float) -> bytes:
    """The bytes that start here, if they have the ROM's timing and end cleanly."""
    size, count = 64, 64
    while count == size <= _MAX_BLOCK_BITS:
        size *= 4
        pairs = pulses[: 2 * min(size, len(pulses) // 2)].reshape(-1, 2) / pilot_cycle
        cycles = pairs.sum(axis=1)
        count = int(np.argmin(np.append((cycles > _SHORTEST_BIT) & (cycles < _LONGEST_BIT), False)))
    if count % 8 == 7 and count < len(pairs) and 2 * pairs[count, 0] < _LONGEST_BIT:
        cycles[count] = 2 * pairs[count, 0]  # the last pulse runs on into the silence
        count += 1
    cycles = cycles[:count]
    bits = cycles > _ZERO_OR_ONE
    for chosen, tstates in ((~bits, blocks.ZERO_TSTATES), (bits, blocks.ONE_TSTATES)):
        ideal = 2 * tstates / _PILOT_CYCLE
        if chosen.any() and abs(cycles[chosen].mean() - ideal) > 0.15 * ideal:
            return b""
    data = np.packbits(bits[: count // 8 * 8]).tobytes()
    if checksum(data) and len(data) > 2 and count % 8 and not checksum(data[:-1]):
        return data[:-1]  # hiss passed for a few more bits
    return data if count % 8 <= 1 or not checksum(data) else b""


def _zx8x_blocks(pulses: Tstates) -> Iterator[_Heard]:
    gaps = np.concatenate([[-1], np.flatnonzero(pulses > _ZX8X_GAP_TSTATES), [len(pulses)]])
    is_burst = np.diff(gaps) > 4
    starts, ends = gaps[:-1][is_burst] + 1, gaps[1:][is_burst]
    if len(starts) < _ZX8X_MIN_BITS:
        return
    is_followed = np.add.reduceat(pulses, starts)[:-1] < _ZX8X_LONGEST_BIT_TSTATES
    for first, last in _runs(is_followed, _ZX8X_MIN_BITS):
        bits = ends[first : last + 1] - starts[first : last + 1] > _ZX8X_ZERO_OR_ONE_PULSES
        for skipped in range(3):  # a recorder's click can pass for a bit
            if block := from_tape_bytes(np.packbits(bits[skipped:]).tobytes()):
                lead = max(int(starts[first]) - 1, 0)
                yield _Heard(lead, int(starts[first]), int(ends[last]), block)
                break
