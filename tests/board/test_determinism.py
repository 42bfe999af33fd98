"""The same inputs give the same state, picture and sound, however the run is cut up or copied."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import zxemu
from tests.assembling import start
from tests.blank import blank
from zxemu.formats.tape.contents import Kind, Tape, spectrum_file
from zxemu.formats.writing import encode
from zxemu.launch import snapshots
from zxemu.models import MODELS

every_model = pytest.mark.parametrize("model", MODELS)

# Stirs the tape, the keys and R into the screen and into every port, for ever.
STIRRER = """
loop:   IN A,($FE) | ADD A,E | RLCA | LD E,A
        LD A,R | XOR E | LD (HL),A | INC HL | RES 5,H | RES 4,H | RES 7,H | SET 6,H
        OUT ($FE),A | OUT ($FB),A | OUT ($F5),A | OUT ($F6),A
        LD BC,$FFFD | OUT (C),E | LD B,$BF | OUT (C),A
        AND $18 | LD B,$7F | OUT (C),A
        LD B,E
poll:   IN A,($FE) | DJNZ {poll}
        JP {loop}
"""


@pytest.fixture(scope="module")
def tape(tmp_path_factory):
    file = tmp_path_factory.mktemp("tape") / "noise.tap"
    blocks = spectrum_file(Kind.CODE, "noise", random.Random(0).randbytes(3000), 0)
    file.write_bytes(encode(Tape(blocks[1:]), file))
    return file


def busy(model, tape, **options):
    zx = blank(model, bytes(0x66) + b"\xc9", **options)
    start(zx, STIRRER, 0x7E00, hl=0x4000, sp=0x7FF0)
    zx.tape.insert(tape)
    zx.tape.play()
    zx.run(seconds=1.9)  # to just before the end of the pilot tone
    zx.key_down("A", "5")
    zx.joystick(1).set("up")
    return zx


def outcome(zx):
    frames = [(f.image.tobytes(), f.audio.tobytes(), f.tstates) for f in zx.frames(3)]
    return snapshots.capture(zx._board), zx.tstates, zx.printer.image.tobytes(), frames


def through_a_file(zx, folder):
    file = folder / ("state.szx" if MODELS[zx.model].ula else "state.zxstate")
    zx.save(file)
    twin = blank(zx.model, bytes(0x66) + b"\xc9")
    twin.load(file)
    return twin


@every_model
@settings(max_examples=8)
@given(
    cuts=st.lists(
        st.tuples(
            st.integers(0, 150_000),
            st.sampled_from(["step", "frame", "until", "fork", "pickle", "file"]),
        ),
        min_size=3,
        max_size=6,
    )
)
def test_cuts_and_copies_change_nothing(model, tape, tmp_path, cuts):
    whole = busy(model, tape)
    zx, end = whole.fork(), whole.tstates + 1_500_000
    whole.run(tstates=end - whole.tstates)
    for tstates, action in cuts:
        zx.run(tstates=tstates)
        if action == "step":
            zx.step()
        elif action == "frame":
            next(zx.frames(1))
        elif action == "until":
            zx.run_until(pc=0x7E00)
        elif action == "fork":
            zx = zx.fork()
        else:
            zx = (
                pickle.loads(pickle.dumps(zx))
                if action == "pickle"
                else through_a_file(zx, tmp_path)
            )
    zx.run(tstates=end - zx.tstates)
    assert outcome(zx) == outcome(whole)


@pytest.mark.zx_models(*MODELS)
def test_save_load_and_run_equals_an_uninterrupted_run(zx, tmp_path):
    zx.basic.enter(
        "10 FOR I=1 TO 9999\n20 PRINT RND" + "(9)" * (zx.model == "zx80") + ";\n30 NEXT I\nRUN"
    )
    zx.run(tstates=123_457)
    file = tmp_path / ("state.szx" if MODELS[zx.model].ula else "state.zxstate")
    zx.save(file)
    twin = zxemu.open(file)
    assert outcome(twin) == outcome(zx)
    for each in (zx, twin):
        each.run(seconds=3)
    assert outcome(twin) == outcome(zx)


@pytest.mark.zx_models(*(name for name, model in MODELS.items() if model.ula))
def test_a_z80_file_resumes_at_the_same_tstate(zx, tmp_path):
    zx.basic.enter("FOR i=1 TO 200: PRINT RND;: NEXT i")
    zx.run(tstates=123_457)
    zx.save(tmp_path / "state.z80")
    twin = zxemu.open(tmp_path / "state.z80")
    for each in (zx, twin):
        each.run(frames=50)
    assert (twin.model, twin.cpu.pc, twin.frame_tstates) == (zx.model, zx.cpu.pc, zx.frame_tstates)
    assert twin.memory[:] == zx.memory[:]


@every_model
def test_a_fork_is_independent(model, tape):
    zx = busy(model, tape)
    before = pickle.dumps(zx)
    twin = zx.fork()
    twin.release_keys()
    twin.printer.clear()
    twin.tape.rewind()
    twin.run(frames=20)
    assert pickle.dumps(zx) == before


def test_threads_do_not_disturb_each_other(tape):
    def run(zx):
        return [outcome(zx)[1:] for _ in range(10)]

    machines = [busy(model, tape) for model in ("48k", "128k", "ts2068", "zx81")]
    alone = [run(zx.fork()) for zx in machines]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run, machines)) == alone


@every_model
@pytest.mark.parametrize("seed", range(3))
def test_random_code_stays_inside_the_machine(model, seed):
    chance = random.Random(seed)
    zx = blank(model, chance.randbytes(0x1000))
    guarded = np.full(len(zx._board.z.buffer) + 2 * 0x10000, 0xA5, np.uint8)
    inside = guarded[0x10000:-0x10000]
    original = zx._board.fork()
    zx._board.z = type(zx._board.z)(inside)
    zx._board.take_state_of(original)
    for _ in range(60):
        zx.memory[0x4000:] = chance.randbytes(0xC000)
        zx.cpu.pc, zx.cpu.halted, zx.cpu.i = chance.randrange(0x10000), False, chance.randrange(256)
        assert len(list(zx.frames(2))) == 2
    assert (guarded[:0x10000] == 0xA5).all()
    assert (guarded[-0x10000:] == 0xA5).all()
    assert outcome(pickle.loads(pickle.dumps(zx))) == outcome(zx)
