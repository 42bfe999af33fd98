"""What Python calls that needs no CPU."""

from zxemu.core.systems.next.control import Access
from zxemu.core.systems.next.input_pads import press_pads_keys
from zxemu.core.systems.next.paging import map_slots
from zxemu.core.systems.next.registers import read_register, write_register
from zxemu.core.systems.next.sound_mixing import make_sound
from zxemu.core.systems.next.sound_ports import reset_sound
from zxemu.core.systems.next.state import Next
from zxemu.core.systems.next.timing import shape_frame
from zxemu.core.systems.next.video import finish_picture
from zxemu.core.systems.next.video_state import Video


def apply_settings(z: Next) -> None:
    shape_frame(z)
    map_slots(z)


def get_register(z: Next, access: Access) -> None:
    access.value = read_register(z, access.number)


def put_register(z: Next, access: Access) -> None:
    write_register(z, access.number, access.value)


def draw_still(z: Next, video: Video) -> None:
    """A whole picture, with nothing changing."""
    video.row = video.column = 0
    finish_picture(z, video)


ENTRIES = {
    "devices": (
        apply_settings,
        get_register,
        put_register,
        draw_still,
        make_sound,
        reset_sound,
        press_pads_keys,
    )
}
