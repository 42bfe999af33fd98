"""Places in a ROM. Each is known by its code too, so a patched ROM keeps those that it left."""

from collections.abc import Collection
from typing import NamedTuple

from zxemu.board.board import Board


class Landmark(NamedTuple):
    """Its first bytes tell it from the same address in another ROM."""

    address: int
    code: str  # in hex

    def is_reached(self, board: Board) -> bool:
        if board.z.pc != self.address:
            return False
        return board.read_bytes(self.address, len(self.code) // 2).hex() == self.code


def run_to_landmark(
    board: Board, landmarks: Collection[Landmark], deadline_tstates: int
) -> Landmark | None:
    """Stays put if the machine is at one already."""
    addresses = [landmark.address for landmark in landmarks]
    while not (reached := next((each for each in landmarks if each.is_reached(board)), None)):
        if not board.run(deadline_tstates, addresses=addresses):
            break
    return reached
