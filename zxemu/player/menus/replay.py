"""F7 while an RZX recording plays: seeking, and taking over."""

from collections.abc import Callable
from functools import partial

from zxemu.player.menus.menu import Menu, Row
from zxemu.player.session.playback import SKIP_SECONDS, clock_time
from zxemu.player.session.session import Session

_PARTS = 10


class ReplayMenu(Menu):
    def __init__(self, session: Session, other_media: Callable[[], list[Row]]) -> None:
        hint = f"With this closed, Left and Right seek by {SKIP_SECONDS} s. Esc closes."
        super().__init__("Recording", self._rows, hint)
        self._session = session
        self._other_media = other_media

    def progress(self) -> float | None:
        return self._session.playback.progress

    def _rows(self) -> list[Row]:
        playback, rows = self._session.playback, []
        if replay := self._session.machine.replay:
            place = f"at frame {replay.frame} of {replay.frames}"
            rows.append(Row("Take over", playback.take_over, place))
            for part in range(_PARTS + 1):
                frame = replay.frames * part // _PARTS
                seek = partial(playback.seek, frame)
                rows.append(Row(f"Go to {clock_time(frame)}", seek, f"{part / _PARTS:.0%}"))
        return rows + self._other_media()
