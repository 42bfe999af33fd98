"""ULAplus in snapshots, screens and recordings, and the audition that plugs it in."""

import subprocess

import numpy as np
import pytest
from PIL import Image

import zxemu
from tests.assembling import assemble, read_port, start, write_port
from tests.blank import blank
from tests.core.systems.spectrum.test_ulaplus import (
    DATA,
    MODE_GROUP,
    RED,
    SELECT,
    coloured,
    finish_frame,
    rgb,
    set_register,
    show_all_colours,
    steady,
)
from tests.launch.test_audition import game, tape  # noqa: F401
from tests.outside import media, program
from zxemu.formats.content import Listing
from zxemu.formats.reading import read
from zxemu.formats.writing import encode
from zxemu.launch.building import listing_to_tape
from zxemu.models import MODELS


def in_hi_colour(model="48k"):
    zx = coloured(model)
    zx.memory[0x4000:0x7800] = np.random.default_rng(2).bytes(0x3800)
    write_port(zx, 0xFF, 2)
    write_port(zx, SELECT, 37)
    steady(zx)
    return zx


def palette_block(data):
    at = data.index(b"PLTT")
    return data[at + 8 :][: data[at + 4]]


@pytest.mark.parametrize("suffix", ["szx", "zxstate"])
@pytest.mark.parametrize("model", ["48k", "128k", "tc2048"])
def test_a_state_keeps_the_last_frame_and_the_one_in_progress(tmp_path, model, suffix):
    zx = in_hi_colour(model)
    show_all_colours(zx)
    zx.save(file := tmp_path / f"a.{suffix}")
    twin, fork = blank(model), zx.fork()
    twin.load(file)
    last, following = zx.screen.pixels, finish_frame(zx).pixels
    set_register(zx, MODE_GROUP, 0)
    for other in (twin, fork):
        assert np.array_equal(other.screen.pixels, last)
        assert np.array_equal(finish_frame(other).pixels, following)


def test_the_szx_block_is_written_even_by_way_of_a_state_file(tmp_path):
    in_hi_colour().save(tmp_path / "a.zxstate")
    data = encode(read(tmp_path / "a.zxstate").content, "a.szx")
    assert palette_block(data) == bytes([1, 37, *range(64), 2])


def test_snapdump_reads_the_block(tmp_path):
    in_hi_colour().save(tmp_path / "a.szx")
    dump = subprocess.check_output([program("snapdump"), tmp_path / "a.szx"], text=True)
    for line in ("enabled: 1", "current register: 37", "3D 3E 3F", "ff register: 2"):
        assert line in dump.partition("\nULAplus\n")[2]


@pytest.mark.parametrize(("port_ff", "paper"), [(b"", 8), (b"\2", 8 + 7)])
def test_another_emulators_block_plugs_it_in(tmp_path, port_ff, paper):
    plain = blank("48k")
    plain.memory[0x6000] = 7 << 3
    plain.save(file := tmp_path / "a.szx")
    body = bytes([1, 9, *range(100, 164)]) + port_ff
    data = file.read_bytes().replace(b"zxemu", b"other")
    file.write_bytes(data + b"PLTT" + len(body).to_bytes(4, "little") + body)
    plain.load(file)
    assert list(plain.screen.pixels[48, 48]) == rgb(100 + paper)
    assert (plain.addons, read_port(plain, DATA)) == (("ulaplus",), 109)
    file.write_bytes(data + b"PLTT\3\0\0\0abc")
    with pytest.raises(zxemu.FormatError):
        plain.load(file)


@pytest.mark.parametrize("suffix", ["z80", "sna"])
def test_older_formats_warn(tmp_path, suffix):
    zx = coloured()
    with pytest.warns(zxemu.ZxWarning, match="loses the ulaplus add-on"):
        zx.save(tmp_path / f"a.{suffix}")


@pytest.mark.parametrize(
    ("screen", "size", "ink", "paper"),
    [
        (b"\xf0" * 6144 + b"\xca" * 768, 6976, 48 + 2, 48 + 8 + 1),
        (b"\xf0" * 6144 + b"\x53" * 6144, 12352, 16 + 3, 16 + 8 + 2),
        (b"\xf0" * 12288 + b"\x0e", 12353, 24 + 1, 24 + 6),
    ],
    ids=["plain", "hi-colour", "hi-res"],
)
@pytest.mark.parametrize("model", [None, "tc2048"])
def test_a_screen_with_a_palette(tmp_path, model, screen, size, ink, paper):
    (file := tmp_path / "a.scr").write_bytes(screen + bytes(range(100, 164)))
    zx = zxemu.open(file, model)
    pixels = zx.screen.pixels
    corner = 48 * pixels.shape[1] // 352
    assert pixels[corner, corner + 3 : corner + 5].tolist() == [rgb(100 + ink), rgb(100 + paper)]
    zx.save(tmp_path / "b.scr")
    assert (tmp_path / "b.scr").read_bytes() == file.read_bytes()
    assert file.stat().st_size == size


def test_a_gif_follows_the_palette(tmp_path):
    zx = coloured(mode=0)
    write_port(zx, 0xFE, 7)
    set_register(zx, 15, RED)
    write_port(zx, SELECT, MODE_GROUP)
    finish_frame(zx)
    with zx.record(tmp_path / "a.gif"):
        steady(zx)
        write_port(zx, DATA, 1)
        start(zx, "HALT")
        zx.run(frames=4)
    with Image.open(tmp_path / "a.gif") as gif:
        first = gif.convert("RGB").getpixel((0, 0))
        gif.seek(gif.n_frames - 1)
        assert (first, gif.convert("RGB").getpixel((0, 0))) == ((0xC0,) * 3, (255, 0, 0))


def out(register, value):
    """With no LD BC,BF3B to be found on the tape, as in a packed program."""
    select = f"LD B,$BF | LD C,$3B | LD A,{register} | OUT (C),A"
    return f"{select} | LD B,$FF | LD A,{value} | OUT (C),A | "


WAIT = "wait: EI | HALT | JR {wait}"
PROBE = out(0, 0x55) + "IN A,(C) | CP $55 | JR NZ,{wait} | "


@pytest.mark.parametrize(
    ("source", "addons"),
    [
        (out(8, RED) + out(64, 1) + WAIT, ("ulaplus",)),
        (PROBE + out(64, 1) + WAIT, ("ulaplus",)),
        (PROBE + WAIT, ()),
        (out(8, RED) + out(64, 0) + WAIT, ()),
        (out(64, 1) + WAIT, ()),  # all would be black
        (WAIT + " | LD BC,$BF3B", ()),
    ],
    ids=["sets", "looks first", "only looks", "switches off", "no colours", "only names"],
)
def test_a_tape_gets_it_only_if_it_shows_a_palette(game, source, addons):  # noqa: F811
    zx = zxemu.open(game(assemble(source).hex()))
    assert (zx.model, zx.addons) == ("48k", addons)
    assert ("ULAplus" in zx.model_reason) == bool(addons)


def test_a_tape_that_names_the_port_gets_it_on_a_given_model(game):  # noqa: F811
    source = "LD BC,$BF3B | " + out(8, RED) + out(64, 1) + WAIT
    assert zxemu.open(game(assemble(source).hex()), "48k").addons == ("ulaplus",)


def test_basic_with_no_automatic_start_is_run_in_the_trial(tape):  # noqa: F811
    text = b"10 OUT 48955,8: OUT 65339,28: OUT 48955,64: OUT 65339,1"
    unstarted = listing_to_tape(Listing(text, "a.bas"), MODELS["48k"], autorun=False, ram_k=None)
    assert zxemu.open(tape(list(unstarted.blocks))).addons == ("ulaplus",)


def test_ham256_keeps_step_with_the_beam():
    """It writes each register once in every 16 lines, which holds only if the ports wait."""
    zx = zxemu.open(media("ulaplus/ham256.tap"))
    zx.run(frames=150)
    image = next(zx.frames(1)).image
    assert len(np.unique(image)) > 64
    border_changes = np.flatnonzero(np.diff(image[48:220, 0]))
    assert len(border_changes) > 8
    assert np.diff(border_changes).mean() == pytest.approx(16, abs=0.2)
