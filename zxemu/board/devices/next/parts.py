"""The Next's own devices, in the order in which they are served, loaded and signalled."""

from zxemu.board.board import AnyDevice
from zxemu.board.devices.next import (
    card,
    control,
    copper,
    dma,
    inputs,
    interrupts,
    memory,
    serial,
    sound,
    video,
)

PARTS: tuple[type[AnyDevice], ...] = (
    copper.Copper,
    control.Control,
    memory.Paging,
    inputs.Pads,
    inputs.WheelMouse,
    memory.Overlays,
    card.CardSlot,
    serial.SerialPorts,
    memory.UlaPorts,
    sound.SoundSources,
    interrupts.Interrupts,
    dma.Dma,
    video.Video,
)
