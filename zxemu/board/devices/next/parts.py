"""The Next's own devices, in the order in which they are served, loaded and signalled."""

from zxemu.board.board import AnyDevice
from zxemu.board.devices.next import card, control, copper, dma, interrupts, memory, video

PARTS: tuple[type[AnyDevice], ...] = (
    copper.Copper,
    control.Control,
    memory.Paging,
    memory.Overlays,
    card.CardSlot,
    memory.UlaPorts,
    interrupts.Interrupts,
    dma.Dma,
    video.Video,
)
