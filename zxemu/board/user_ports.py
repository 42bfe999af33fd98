"""`on_port`: devices that the user writes in Python, called from the core at their bus cycle."""

import ctypes
import functools
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from zxemu.arguments import port_decoding, whole_number
from zxemu.board.wires import Lead
from zxemu.core.wiring import Phase, WiredCpu
from zxemu.core.z80.state import Stop
from zxemu.errors import UsageError

Reader = Callable[[int], int | None]
Writer = Callable[[int, int], object]

# As a compiled handler is: the result's place, three pointers of no use here, port and value.
_HANDLER = ctypes.CFUNCTYPE(
    ctypes.c_int32, ctypes.POINTER(ctypes.c_int64), *[ctypes.c_void_p] * 3, *[ctypes.c_int64] * 2
)


@dataclass(eq=False)
class _Listener:
    mask: int
    match: int
    read: Reader | None
    write: Writer | None
    is_passive: bool  # it changes nothing in the machine
    hits: int = 0


class PortHandle:
    """What `on_port` gives. The device stays until `remove`, or the end of a `with`."""

    def __init__(self, listener: _Listener, remove: Callable[[], None]) -> None:
        self._listener, self._remove = listener, remove

    @property
    def hits(self) -> int:
        return self._listener.hits

    def remove(self) -> None:
        self._remove()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.remove()

    def __repr__(self) -> str:
        return f"<device on port ${self._listener.match:02X}, mask ${self._listener.mask:04X}>"


class UserPorts:
    def __init__(self, z: WiredCpu, rewire: Callable[[], None]) -> None:
        self.is_in_callback = False
        self.stops_core = False  # after each callback that may have changed the machine
        self.has_stopped_core = False
        self._z, self._rewire = z, rewire
        self._listeners: tuple[_Listener, ...] = ()
        self._error: BaseException | None = None
        self._needs_rewiring = False
        self._handlers = {
            Phase.AFTER_READ: _HANDLER(functools.partial(self._handle, self._read)),
            Phase.WRITE: _HANDLER(functools.partial(self._handle, self._write)),
        }

    def add(
        self,
        port: int,
        mask: int | None,
        read: Reader | None,
        write: Writer | None,
        *,
        is_passive: bool = False,
    ) -> PortHandle:
        given = [function for function in (read, write) if function is not None]
        if not given or not all(map(callable, given)):
            raise UsageError("on_port needs a function for read=, for write=, or for both.")
        listener = _Listener(*port_decoding(port, mask), read, write, is_passive)
        self._listen((*self._listeners, listener))
        return PortHandle(listener, functools.partial(self._remove, listener))

    def leads(self) -> list[Lead]:
        """One wire each way, on the address bits that all the listeners agree about."""
        leads = []
        for phase, handler in self._handlers.items():
            is_read = phase is Phase.AFTER_READ
            if group := [it for it in self._listeners if (it.read if is_read else it.write)]:
                agreed = (it.mask & ~(it.match ^ group[0].match) for it in group)
                mask = functools.reduce(operator.and_, agreed)
                address = ctypes.cast(handler, ctypes.c_void_p).value or 0
                leads.append(Lead(phase, mask, group[0].match & mask, address, 0))
        return leads

    def check_is_between_instructions(self) -> None:
        if self.is_in_callback:
            raise UsageError("A port's callback is in mid-instruction, so it cannot do that.")

    def serve(self) -> None:
        """Raise what a callback raised, now that its instruction has ended."""
        if self._needs_rewiring:
            self._listen(self._listeners)
        error, self._error = self._error, None
        if error:
            raise error

    def _remove(self, listener: _Listener) -> None:
        self._listen(tuple(each for each in self._listeners if each is not listener))

    def _listen(self, listeners: tuple[_Listener, ...]) -> None:
        self._listeners, self._needs_rewiring = listeners, self.is_in_callback
        if self.is_in_callback:  # the core is following the wires
            self._stop_core()
        else:
            self._rewire()

    def _stop_core(self) -> None:
        self._z.stop |= Stop.DEVICE
        self._z.limit = 0

    def _handle(
        self, act: Callable[[_Listener, int, int], int | None], result: Any, *arguments: int
    ) -> int:
        *_, port, result[0] = arguments
        try:
            self.is_in_callback = True
            for listener in self._listeners:
                if port & listener.mask == listener.match:
                    answer = act(listener, port, result[0])
                    result[0] = result[0] if answer is None else answer
        except BaseException as error:  # it cannot pass through compiled code
            self._error = self._error or error
            self._stop_core()
        finally:
            self.is_in_callback = False
        return 0

    def _read(self, listener: _Listener, port: int, _value: int) -> int | None:
        if listener.read is None:
            return None
        self._note(listener)
        answer = listener.read(port)
        what = f"What the device on port ${port:04X} gives"
        return None if answer is None else whole_number(answer, what, 0xFF)

    def _write(self, listener: _Listener, port: int, value: int) -> None:
        if listener.write is not None:
            self._note(listener)
            listener.write(port, value)

    def _note(self, listener: _Listener) -> None:
        listener.hits += 1
        if self.stops_core and not listener.is_passive:
            self.has_stopped_core = True
            self._stop_core()
