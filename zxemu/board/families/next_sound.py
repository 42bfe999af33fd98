"""The samples of a Next's last frame."""

from zxemu.board.board import Board
from zxemu.board.synthesis import samples_of, synthesiser
from zxemu.board.workspace import workspace
from zxemu.core.records import Array
from zxemu.core.systems.next.sound_state import Mixer

SOUND_DEVICE = "next-sound"


def last_samples(board: Board) -> Array:
    form = board.options.sample_rate, board.options.stereo
    sound, mixer = synthesiser(*form), workspace(_mixer_for, *form)
    board.library.call("make_sound", board.z, board.devices[SOUND_DEVICE].state, mixer, sound)
    return samples_of(sound, sound.sample_count).copy()


def _mixer_for(_sample_rate: int, _stereo: bool) -> Mixer:
    """Each synthesiser has its own."""
    return Mixer()
