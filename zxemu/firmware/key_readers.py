"""Telling, from a machine's state between frames, how its ROM or program stands towards keys.

A ROM's waiting loops are known by their code rather than their addresses, which differ.
"""

from abc import ABC, abstractmethod

from zxemu.board.board import Board

_FIRST_RAM_ADDRESS = 0x4000
_POLLING_TSTATES, _SPECTRUM_HZ = 3 * 70_000, 3_500_000


class KeyReader(ABC):
    def __init__(self, board: Board) -> None:
        self._board = board

    @property
    @abstractmethod
    def is_waiting(self) -> bool:
        """The ROM is doing nothing but wait for a key."""

    @property
    @abstractmethod
    def is_debounced(self) -> bool:
        """The ROM has seen the last key go, and would take the same one as new."""

    @property
    @abstractmethod
    def is_deaf(self) -> bool:
        """The ROM is busy with something during which keys are lost."""

    @property
    def frames_to_take_key(self) -> int:
        """While waiting: for how long a key must be held."""
        return 3  # it must read the same twice, and INKEY$ often follows PAUSE

    @property
    def is_polled(self) -> bool:
        """A program is reading the keys by INKEY$ or from the port."""
        z = self._board.z
        ticks_per_tstate = max(z.clock_hz // _SPECTRUM_HZ, 1)
        return bool(z.epoch + z.t - z.keys_polled_at < _POLLING_TSTATES * ticks_per_tstate)

    @property
    def is_in_rom(self) -> bool:
        return bool(self._board.z.pc < _FIRST_RAM_ADDRESS)

    @property
    def is_loading(self) -> bool:
        """A loader is listening to the tape. It reads the keys too, but only for BREAK."""
        deck = self._board.z.deck
        return bool(deck.playing and deck.automatic) and not self.is_waiting

    @property
    def is_ready(self) -> bool:
        return self.is_debounced if self.is_waiting else self.is_polled and not self.is_loading

    def _is_in_loop(self, code: str, stack_words: int = 0) -> bool:
        """Whether PC, or a return address near the top of the stack, is in this ROM code."""
        board, loop = self._board, bytes.fromhex(code)
        returns = (board.read_word(board.z.sp + 2 * word) for word in range(stack_words))
        return any(
            loop in board.read_bytes(address - len(loop), 2 * len(loop))
            for address in (board.z.pc, *returns)
            if address < _FIRST_RAM_ADDRESS
        )


class SpectrumReader(KeyReader):
    """The interrupt routine debounces in two sets of KSTATE, and flags each new key."""

    _KSTATE, _FLAGS, _TV_FLAG, _ERR_SP = 0x5C00, 0x5C3B, 0x5C3C, 0x5C3D
    _AUTOMATIC_LISTING = 0x10  # in TV_FLAG
    editor_error_handlers = (0x107F, 0x1167)  # ED-ERROR and ED-FULL
    _NEW_KEY, _RUNNING = 0x20, 0x80
    _INTERRUPT_TSTATES = 32

    @property
    def is_waiting(self) -> bool:
        z = self._board.z
        if not z.iff1 or self._board.read(self._FLAGS) & self._NEW_KEY:
            return False
        is_in_128_editor = self._is_in_loop("CB 6E 28 FC")
        return self._is_in_pause or is_in_128_editor or self._is_in_loop("D8 28 FA", stack_words=3)

    @property
    def _is_in_pause(self) -> bool:
        return self._is_in_loop("76 0B 78 B1")

    @property
    def frames_to_take_key(self) -> int:
        is_past_scan = self._board.frame_tstates > self._INTERRUPT_TSTATES
        return 4 if self._is_in_pause else 1 + is_past_scan  # INKEY$ often follows PAUSE

    @property
    def is_debounced(self) -> bool:
        read = self._board.read
        return bool(read(self._KSTATE) & read(self._KSTATE + 4) & 0x80)

    @property
    def is_deaf(self) -> bool:
        flags = self._board.read(self._FLAGS)
        if flags & self._NEW_KEY and self._is_editing:
            return True
        is_listing = self._board.read(self._TV_FLAG) & self._AUTOMATIC_LISTING
        editor_is_behind = not flags & self._RUNNING and (flags & self._NEW_KEY or is_listing)
        return self.is_in_rom and (not self._board.z.iff1 or bool(editor_is_behind))

    @property
    def _is_editing(self) -> bool:
        """An editor is at work, though FLAGS may still say that the last command is running."""
        error_handler = self._board.read_word(self._board.read_word(self._ERR_SP))
        return self.is_in_rom and error_handler in self.editor_error_handlers


class Spectrum128Reader(SpectrumReader):
    _EDITOR_STACK = range(0x5B00, 0x5C00)  # its paging code is in that page too

    @property
    def _is_editing(self) -> bool:
        z = self._board.z
        return z.pc < self._EDITOR_STACK.stop if z.sp in self._EDITOR_STACK else super()._is_editing


class NextReader(Spectrum128Reader):
    """Its editor, its menus and PAUSE 0 share one loop, which halts between looks at the keys."""

    _INTERRUPT_TSTATES = 8 * 32  # in ticks
    _EDITING_CALLER = 0x1241

    @property
    def is_waiting(self) -> bool:
        has_key = self._board.read(self._FLAGS) & self._NEW_KEY
        return (self._is_in_key_loop and not has_key) or super().is_waiting

    @property
    def _is_in_key_loop(self) -> bool:
        return self._is_in_loop("76 21 3B 5C CB 6E")

    @property
    def _is_in_pause(self) -> bool:
        if self._is_in_key_loop:
            return self._board.read_word(self._board.z.sp) != self._EDITING_CALLER
        return super()._is_in_pause


class Zx80Reader(KeyReader):
    """The ROM scans the keys in its display loop, and nowhere else."""

    _DEBOUNCE = 0x4022
    _DISPLAY_LOOP = range(0x013C, 0x01B6)

    @property
    def is_waiting(self) -> bool:
        return self._board.is_synced and self._board.z.pc in self._DISPLAY_LOOP

    @property
    def is_debounced(self) -> bool:
        return not self._board.read(self._DEBOUNCE)

    @property
    def is_deaf(self) -> bool:
        return not self._board.is_synced and not self.is_polled


class Zx81Reader(Zx80Reader):
    """In FAST mode it is like the ZX80. In SLOW mode the program is interrupted for the display."""

    _DEBOUNCE, _CDFLAG = 0x4027, 0x403B
    _DISPLAY_LOOP = range(0x0229, 0x02BB)
    _KEY_SEEN, _SLOW = 0x01, 0x80

    @property
    def is_waiting(self) -> bool:
        flags = self._board.read(self._CDFLAG)
        if not flags & self._SLOW:
            return super().is_waiting
        return not flags & self._KEY_SEEN and self._is_in_loop("CB 46 28 FC", stack_words=6)

    @property
    def is_deaf(self) -> bool:
        is_busy = not self._board.is_synced or (self.is_in_rom and not self.is_waiting)
        return is_busy and not self.is_polled

    @property
    def is_in_rom(self) -> bool:
        board = self._board
        if not (board.read(self._CDFLAG) & self._SLOW and board.z.pc in self._DISPLAY_LOOP):
            return super().is_in_rom
        return board.read_word(board.z.sp + 8) < _FIRST_RAM_ADDRESS  # under four registers
