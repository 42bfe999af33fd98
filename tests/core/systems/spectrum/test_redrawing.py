"""Only what has changed is drawn again, and the picture is as if all of it had been."""

import numpy as np
import pytest

from tests.assembling import start
from tests.blank import blank
from zxemu.core.systems.spectrum import state
from zxemu.machine.machine import board_of

MODELS = ["16k", "48k", "128k", "plus3", "tc2048", "ts2068"]


def slowly_drawn(zx):
    """The last frame from its log: each stretch between events paints all that is still to come."""
    z = board_of(zx).z
    log = z.logs[z.log_number - 1]
    screens, border, mode = log.screens.astype(int), log.border, log.video_mode
    is_swapped = (z.frame_count - 1) // 16 % 2
    y, x = np.mgrid[: z.picture_lines, :44].reshape(2, -1) - [[z.top_border_lines], [6]]
    ends = z.first_paper_tstate + y * z.line_tstates + 4 * x + 4
    is_paper = (y >= 0) & (y < 192) & (x >= 0) & (x < 32)
    bitmap_at = np.where(is_paper, y // 64 * 2048 + y % 8 * 256 + y // 8 % 8 * 32 + x, 0)
    attribute_at = np.where(is_paper, 6144 + y // 8 * 32 + x, 0)
    cells = np.zeros((len(ends), 16), np.uint8)

    def paint(chosen, move=lambda offsets: offsets):
        screen = 8192 * (mode & 1)
        at = 8192 + bitmap_at[chosen] if mode & 2 else screen + attribute_at[chosen]
        bitmaps, attributes = screens[move(screen + bitmap_at[chosen])], screens[move(at)]
        bits, edge = np.unpackbits(bitmaps.astype(np.uint8)).repeat(2), border
        if mode & 4:
            bits = np.unpackbits(np.stack([bitmaps, attributes], axis=1).astype(np.uint8))
            edge = 15 - (mode >> 3)
            attributes[:] = edge << 3 | mode >> 3
        attributes = attributes[:, None]
        is_ink = bits.reshape(-1, 16) ^ (attributes >> 7 & is_swapped)
        paper = np.where(is_ink, attributes & 7, attributes >> 3 & 7) | attributes >> 3 & 8
        cells[chosen] = np.where(is_paper[chosen, None], paper, edge)

    done = 0
    events = zip(log.event_tstates, log.event_targets, log.event_values, strict=True)
    for _, event in zip(range(log.event_count), events, strict=False):
        tstate, target, value = map(int, event)
        if target in (state.SNOW, state.DOUBLED_CELL):
            line, phase = divmod(tstate - z.first_fetch_tstate, z.line_tstates)
            tstate = z.first_paper_tstate + line * z.line_tstates + phase // 8 * 8 + phase % 8 * 2
            tstate += 4
        elif target == state.VIDEO_MODE:
            tstate += 2 * ((tstate - z.first_paper_tstate) % z.line_tstates % 8 >= 6)
        end = max(done, np.searchsorted(ends, tstate, "right"))
        paint(slice(done, end))
        done = end
        if target == state.BORDER:
            border = value & 7
        elif target == state.VIDEO_MODE:
            mode = value
        elif target == state.SNOW:
            paint(slice(end - 1, end), lambda offsets, r=value: offsets // 128 * 128 + r)
        elif target == state.DOUBLED_CELL:
            paint(slice(end - 1, end), lambda offsets: offsets - 1)
        else:
            screens[target] = value
    paint(slice(done, None))
    image = cells.reshape(z.picture_lines, -1)
    return image.repeat(2, axis=0) if log.has_hi_res else image[:, ::2]


def scribble(zx, model, random):
    """Start a loop that makes a few changes, at times that drift across the frame."""
    kinds = ["bitmap", "attribute", "column", "border"]
    kinds += {"128k": ["shadow"], "plus3": ["shadow"], "16k": [], "48k": []}.get(model, ["mode"])
    lines = ["again:"]
    for kind in random.choice(kinds, random.integers(5)):
        screen = random.choice([0x4000, 0x6000 if model.startswith("t") else 0xC000])
        lines += ["LD A,R", f"ADD A,{random.integers(256)}"]
        lines += {
            "bitmap": [f"LD ({screen + random.integers(6144)}),A"],
            "attribute": [f"LD ({screen + random.integers(6144, 6912)}),A"],
            "column": ["INC L", f"LD H,{screen // 256 + random.integers(24, 27)}", "LD (HL),A"],
            "border": ["OUT (254),A"],
            "shadow": ["AND 8", "OR 7", "LD BC,32765", "OUT (C),A"],
            "mode": [f"AND {random.choice([3, 3, 63])}", "OUT (255),A"],
        }[kind]
        lines += [f"LD B,{random.integers(1, 60)}", f"w{len(lines)}: DJNZ {{w{len(lines)}}}"]
    lines += ["EX (SP),HL", "EX (SP),HL", "JP {again}"]
    start(zx, "\n".join(lines), i=random.choice([0, 0, 0, 0x40]), sp=0x7F00, origin=0x7C00)


@pytest.mark.parametrize("model", MODELS)
def test_random_changes_between_pictures(model):
    random = np.random.default_rng(MODELS.index(model))
    zx = blank(model)
    for page in (10, 11, 14):
        board_of(zx).store[page * 8192 :][:6912] = random.integers(256, size=6912)
    earlier = zx.fork()
    for turn in range(16):
        if turn % 5 == 4:
            board_of(zx).take_state_of(board_of(earlier))
        scribble(zx, model, random)
        zx.memory[int(random.integers(0x4000, 0x5B00))] = int(random.integers(256))
        zx.run(frames=int(random.choice([0, 1, 16])))
        if turn % 3 == 2:  # another machine draws on the same canvas
            assert (next(earlier.frames(1)).image == slowly_drawn(earlier)).all()
        for frame in zx.frames(2):
            assert np.array_equal(frame.image, slowly_drawn(zx)), turn


def test_a_kept_frame_stays_as_it_was():
    zx = blank("48k")
    start(zx, "HALT")
    kept = next(zx.frames(1))
    audio = kept.audio.copy()
    zx.memory[0x5800] = 0x38
    start(zx, "again: XOR 23\nOUT (254),A\nwait: DJNZ {wait}\nJR {again}")
    *_, last = zx.frames(3)
    assert last.image.any()
    assert last.audio.any()
    assert not kept.image.any()
    assert np.array_equal(kept.audio, audio)


def test_changing_a_frame_spoils_no_other():
    zx = blank("48k")
    start(zx, "HALT")
    before, changed = zx.frames(2)
    changed.image[:], changed.audio[:] = 5, 5
    for frame in (before, *zx.frames(2)):
        assert not frame.image.any()
        assert not frame.audio.any()
    assert not zx.screen.pixels.any()
