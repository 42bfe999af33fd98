import wave
from itertools import repeat
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageSequence

from zxemu.errors import ZxError
from zxemu.machine.recording import open_recorder

PALETTE = np.arange(48, dtype=np.uint8).reshape(16, 3) * 5
MACHINE = SimpleNamespace(clock_hz=3_000_000, sample_rate=22050)
TSTATES_50HZ, TSTATES_60HZ = 60_000, 50_000


def noise(seed, shape=(30, 40)):
    return np.random.default_rng(seed).integers(0, 16, shape, np.uint8)


def record_gif(path, images, tstates=TSTATES_50HZ, palettes=None):
    """What Pillow's reader makes of the recording: (RGB picture, milliseconds) pairs."""
    recorder = open_recorder(path / "x.GIF", MACHINE)
    for image, palette in zip(images, palettes or repeat(PALETTE), strict=False):
        recorder.add(SimpleNamespace(image=image, tstates=tstates, palette=palette))
    recorder.close()
    with Image.open(path / "x.GIF") as gif:
        return [
            (np.array(still.convert("RGB")), still.info["duration"])
            for still in ImageSequence.Iterator(gif)
        ]


def test_a_gif_holds_each_picture_for_as_long_as_it_was_shown(tmp_path):
    first, third = noise(1), noise(2)
    second = first.copy()
    second[5:7, 9:20] = 3
    stills = record_gif(tmp_path, [first, first, first, second, third, third])
    assert [milliseconds for _, milliseconds in stills] == [60, 20, 40]
    for (shown, _), image in zip(stills, [first, second, third], strict=True):
        assert np.array_equal(shown, PALETTE[image])


def test_a_gif_shows_each_frame_in_its_own_palette(tmp_path):
    large, other = np.random.default_rng(0).integers(0, 256, (2, 256, 3), np.uint8)
    last_colour = np.full((30, 40), 255, np.uint8)
    spotted = last_colour.copy()
    spotted[3:9, 4:7] = 200
    images = [last_colour, last_colour, spotted, noise(1), noise(1)]
    palettes = [large, other, other, PALETTE, large]
    for order in (1, -1):
        for count in (4, 5):
            frames = images[:count][::order], palettes[:count][::order]
            stills = record_gif(tmp_path, frames[0], palettes=frames[1])
            for (shown, _), image, palette in zip(stills, *frames, strict=True):
                assert np.array_equal(shown, palette[image])


def test_a_60_hz_gif_keeps_time_without_delays_that_viewers_stretch(tmp_path):
    delays = [ms for _, ms in record_gif(tmp_path, map(noise, range(60)), TSTATES_60HZ)]
    assert sum(delays) == 1000
    assert min(delays) == 20


def test_one_double_size_frame_doubles_the_gif(tmp_path):
    stills = record_gif(tmp_path, [noise(1), noise(2, (60, 80))])
    assert np.array_equal(stills[0][0][1::2, 1::2], PALETTE[noise(1)])
    assert np.array_equal(stills[1][0], PALETTE[noise(2, (60, 80))])


@pytest.mark.parametrize(("shape", "channels"), [((600,), 1), ((300, 2), 2)])
def test_a_wav_holds_every_sample(shape, channels, tmp_path):
    samples = np.arange(-300, 300, dtype=np.int16).reshape(shape)
    recorder = open_recorder(tmp_path / "x.wav", MACHINE)
    for part in np.split(samples, 3):
        recorder.add(SimpleNamespace(audio=part))
    recorder.close()
    with wave.open(str(tmp_path / "x.wav")) as sound:
        assert (sound.getnchannels(), sound.getframerate()) == (channels, 22050)
        assert sound.readframes(1000) == samples.tobytes()


@pytest.mark.parametrize(("name", "cause"), [("x.mp4", r"\.gif or"), ("no/x.gif", "no folder")])
def test_a_bad_name_is_refused_before_the_run(name, cause, tmp_path):
    with pytest.raises(ZxError, match=cause):
        open_recorder(tmp_path / name, MACHINE)


def test_an_empty_gif_is_not_written(tmp_path):
    with pytest.raises(ZxError, match="no frame"):
        open_recorder(tmp_path / "x.gif", MACHINE).close()


def test_a_gif_keeps_the_commonest_256_of_a_frames_512_colours(tmp_path):
    palette = (np.arange(512)[:, None] >> (6, 3, 0) & 7).astype(np.uint8) * 36
    few = np.arange(256, 512, dtype=np.uint16).reshape(16, 16).repeat(3, 0)
    many, nearest = few.copy(), few.copy()
    many[0, 0], nearest[0, 0] = 0o325, 0o425
    stills = record_gif(tmp_path, [few, many], palettes=[palette] * 2)
    assert np.array_equal([shown for shown, _ in stills], palette[[few, nearest]])


def test_a_shorter_frame_is_given_more_border(tmp_path):
    stills = record_gif(tmp_path, [noise(1), short := noise(2, (26, 40))])
    assert np.array_equal(stills[1][0], PALETTE[short[[0, 0, *range(26), 25, 25]]])
