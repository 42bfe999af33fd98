"""Two joysticks, and the interface that they are plugged into."""

from collections.abc import Iterator

from zxemu.arguments import one_of
from zxemu.board.board import Board
from zxemu.board.device import Device
from zxemu.board.options import Options
from zxemu.board.sections import Field, Section
from zxemu.board.wires import Wire
from zxemu.core.chips import joysticks
from zxemu.core.wiring import Phase
from zxemu.formats.snapshot.contents import Snapshot
from zxemu.models import NEXT, Model

# The keys that each of two sticks presses, for right, left, down, up and fire. A one-stick
# interface gets the Sinclair's second port beside it.
_SINCLAIR_2 = "21345"
_KEYS = {
    "kempston": ("", _SINCLAIR_2),
    "sinclair": ("76890", _SINCLAIR_2),
    "cursor": ("85670", _SINCLAIR_2),
    "timex": ("", ""),
}
_DIGIT_KEYS, _FIRST_DIGIT_HALF_ROW = "1234509876", 3  # as the matrix has them


class Joysticks(Device[Board]):
    name = "joysticks"
    state_type = joysticks.Sticks
    state: joysticks.Sticks
    layout = {"held": Field("positions", (0, 0x1F))}
    controls = {bit.name.lower(): bit.value for bit in joysticks.Direction}

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.kind = board.model.joysticks[0]
        if board.options.joystick is not None:
            self.kind = self._checked(board.options.joystick)

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return model.family != NEXT  # which has its own

    def wires(self) -> Iterator[Wire]:
        has_socket = self.board.model.has_kempston_socket  # which decodes A5 alone
        if self.kind == "kempston":
            yield Wire(Phase.READ, joysticks.read_kempston, 0x20 if has_socket else 0xE0, 0)
        elif has_socket:
            yield Wire(Phase.READ, joysticks.read_empty_kempston, 0x20, 0)
        if self.kind == "timex":
            yield Wire(Phase.PINS_READ, joysticks.pull_timex_pins)

    def choose(self, kind: str) -> None:
        self.kind = self._checked(kind)
        self.board.rewire()
        self._press_keys()

    def move(self, stick: int, position: int) -> None:
        self.state.positions[stick] = position
        self._press_keys()

    def _checked(self, kind: str) -> str:
        model = self.board.model
        return one_of(str(kind).lower(), f"A {model.title}'s joystick", model.joysticks)

    def _press_keys(self) -> None:
        half_rows = self.board.z.stick_keys
        half_rows[:] = 0
        for keys, position in zip(_KEYS[self.kind], self.state.positions, strict=True):
            for direction, key in enumerate(keys):
                half_row, bit = divmod(_DIGIT_KEYS.index(key), 5)
                half_rows[_FIRST_DIGIT_HALF_ROW + half_row] |= (position >> direction & 1) << bit

    def capture(self, snapshot: Snapshot) -> None:
        snapshot.joystick = self.kind

    def restore(self, snapshot: Snapshot) -> None:
        """What the user asked for outranks another emulator's file."""
        is_known = snapshot.joystick in self.board.model.joysticks
        if snapshot.joystick and is_known and self.board.options.joystick is None:
            self.choose(snapshot.joystick)

    def save(self) -> Section:
        return {"interface": self.kind} | super().save()

    def load(self, section: Section) -> None:
        super().load(section)
        self.choose(section.get("interface", self.kind))
