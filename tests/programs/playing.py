"""What the scripted players share."""

SPECTRUMS = ("16k", "48k", "128k", "plus2", "plus2a", "plus3")
BLACK, BLUE, RED, MAGENTA, GREEN, CYAN, YELLOW, WHITE = range(8)
PAPER_LEFT = 48
NEXT_KEY_LOOP = 0x11F7  # where NextZXOS's PAUSE 0 waits


def rows(zx):
    return zx.screen.text().split("\n")


def next_frame(zx):
    return next(zx.frames(1))


def paper(image):
    top = 24 if len(image) == 240 else 48  # at 60 Hz and at 50 Hz
    return image[top : top + 192, PAPER_LEFT : PAPER_LEFT + 256]


def wait_for_pause_0(zx, timeout=60):
    """PAUSE halts for each frame with the frames left in BC, and PAUSE 0 keeps none there."""
    zx.run(frames=1)
    zx.run_until(lambda: zx.cpu.halted and _is_untimed(zx) and zx.ready_for_key, timeout=timeout)


def _is_untimed(zx):
    return zx.cpu.pc == NEXT_KEY_LOOP if zx.model == "next" else zx.cpu.bc == 0


def answer_pause(zx, *keys):
    """Press each key in turn for a program that waits in PAUSE 0, and let it finish with each."""
    for key in keys:
        zx.press(key)
        wait_for_pause_0(zx)
