"""The printers, and the paper that has come out of them."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from zxemu.board.board import Board
from zxemu.board.device import Device, HasRecord
from zxemu.board.devices.ulaplus import UlaPlus
from zxemu.board.options import Options
from zxemu.board.sections import BYTE, FLAG, TIME, TIME_OR_NEVER, Field, Section, require
from zxemu.board.wires import Wire
from zxemu.core.chips import line_printer, zx_printer
from zxemu.core.chips.line_printer import IDLE, NO_BYTE, SLOWEST_BIT_TSTATES, STOP_BIT
from zxemu.core.chips.zx_printer import PAPER_ROW_BYTES, PAPER_ROWS
from zxemu.core.wiring import Phase
from zxemu.core.z80.state import NEVER
from zxemu.formats.snapshot.contents import Snapshot
from zxemu.formats.snapshot.packing import pack, unpack
from zxemu.models import Model, PrinterSocket

_ZX_PRINTER_PORT = 0xFB
_ROLL_BYTES = 32 << 20  # some seven hours of printing; then the paper has run out
_LONGEST_LAG_TSTATES = 10_000_000


class Paper(Device[Board]):
    """It stays when a printer is unplugged."""

    name = "paper"

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.rows = bytearray()  # of dots
        self.characters = bytearray()

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return True

    def fork(self, board: HasRecord) -> Self:
        twin = super().fork(board)
        twin.rows, twin.characters = self.rows.copy(), self.characters.copy()
        return twin

    def save(self) -> Section:
        return {"rows": pack(self.rows), "characters": pack(self.characters)}

    def load(self, section: Section) -> None:
        self.rows = bytearray(unpack(section.get("rows")))
        self.characters = bytearray(unpack(section.get("characters")))
        require(len(self.rows) % PAPER_ROW_BYTES == 0)


class ZxPrinter(Device[Board]):
    """Or the TS2040."""

    name = "zx-printer"
    state_type = zx_printer.Printer
    state: zx_printer.Printer
    layout = {
        "motor_on": Field("running", FLAG),
        "slow_asked": Field("slow", FLAG),
        "stylus_on": Field("stylus", FLAG),
        "dot_tstates": Field("dot_tstates", (0, 440)),
        "row_began_at": Field("row_started_at", TIME),
        "in_row": Field("row_is_open", FLAG),
        "last_dot": Field("written_dot", (-1, 0xFFFF)),
        "finished_rows": Field("row_count", (0, PAPER_ROWS // 2)),
        "rows": Field("paper", BYTE),
    }

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.port_mask = board.model.printer_port_mask

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return model.takes_printer if options.printer is None else options.printer

    def wires(self) -> Iterator[Wire]:
        # A ULAplus's ports have A2 low too, and only A7 keeps its colours off the paper.
        mask = self.port_mask | (0x80 if self.board.find(UlaPlus) else 0)
        port = mask, _ZX_PRINTER_PORT & mask
        yield Wire(Phase.READ, zx_printer.read_printer, *port)
        yield Wire(Phase.WRITE, zx_printer.write_printer, *port)
        yield Wire(Phase.FRAME, zx_printer.start_frame)

    def reset(self) -> None:
        self.state.running = self.state.stylus = 0

    def serve(self) -> None:
        if self.state.row_count >= PAPER_ROWS // 2:
            self.feed_out()

    @property
    def finished_rows(self) -> bytes:
        """Those that have not come out yet."""
        return bytes(self.state.paper[: self.state.row_count * PAPER_ROW_BYTES])

    def feed_out(self) -> None:
        paper, rows, printer = self.board.device(Paper), self.finished_rows, self.state
        if len(paper.rows) < _ROLL_BYTES:
            paper.rows += rows
        printer.paper[:] = np.pad(printer.paper[len(rows) :], (0, len(rows)))
        printer.row_count = 0

    def capture(self, snapshot: Snapshot) -> None:
        snapshot.printer = True

    def restore(self, snapshot: Snapshot) -> None:
        if snapshot.printer is None:
            # Most machines had none, so ours keeps to its own port and leaves the rest floating.
            self.port_mask = 0xFF

    def save(self) -> Section:
        return {"decoded_bits": self.port_mask} | super().save()

    def load(self, section: Section) -> None:
        super().load(section)
        self.port_mask, printer = section.get("decoded_bits", self.port_mask), self.state
        require(isinstance(self.port_mask, int) and 0 < self.port_mask <= 0xFF)
        if printer.running:
            lag_tstates = self.board.tstates - printer.row_started_at
            require(printer.dot_tstates and 0 <= lag_tstates <= _LONGEST_LAG_TSTATES)


class LinePrinter(Device[Board]):
    """On the serial socket and the parallel one, wherever 128 BASIC sends LPRINT."""

    name = "line-printer"
    state_type = line_printer.LinePrinter
    state: line_printer.LinePrinter
    layout = {
        "serial_bit": Field("bit_number", (IDLE, STOP_BIT)),
        "serial_levels": Field("bits", (0, 0x7FF)),
        "serial_began_at": Field("started_at", TIME),
        "serial_bit_tstates": Field("bit_tstates", (0, SLOWEST_BIT_TSTATES)),
        "parallel_data": Field("data_latch", BYTE),
        "parallel_strobe": Field("strobe", FLAG),
        "on_line_until": Field("on_line_until", TIME_OR_NEVER),
    }

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.state.received, self.state.bit_number = NO_BYTE, IDLE
        self.state.on_line_until = NEVER if board.options.printer else 0

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return model.printer_socket != PrinterSocket.NONE

    def wires(self) -> Iterator[Wire]:
        yield Wire(Phase.PINS_READ, line_printer.read_serial_pins)
        if self.board.options.printer is False:
            return
        yield Wire(Phase.PINS_WRITTEN, line_printer.write_serial_pins)
        if self.board.model.printer_socket == PrinterSocket.SERIAL_AND_PARALLEL:
            yield Wire(Phase.AFTER_READ, line_printer.read_busy, 0xF002, 0)
            yield Wire(Phase.WRITE, line_printer.write_data, 0xF002, 0)
            yield Wire(Phase.WRITE, line_printer.write_strobe, 0xF002, 0x1000)

    def serve(self) -> None:
        byte, self.state.received = self.state.received, NO_BYTE
        characters = self.board.device(Paper).characters
        if byte != NO_BYTE and len(characters) < _ROLL_BYTES:
            characters.append(byte)
