"""The sockets. They never block, so one thread serves them between the machine's frames."""

import errno
import select
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from zxemu.core.build.native import library
from zxemu.debug.breakpoints import Break
from zxemu.errors import UsageError, ZxError
from zxemu.frontends.dzrp.commands import FAILED, answer, greeting
from zxemu.frontends.dzrp.debuggee import Debuggee
from zxemu.frontends.dzrp.protocol import Command, response, take_request
from zxemu.frontends.dzrp.slots import machine_type
from zxemu.machine.machine import Machine, board_of

LOOPBACK = "127.0.0.1"  # DZRP has no passwords, so no other computer may reach it

_MOST_CONNECTIONS = 8
_RECEIVE_BYTES = 1 << 18
_LONGEST_TURN_SECONDS = 0.02  # however busy a client is, the window has its turn
_IDLE_SECONDS = 0.2
# On Windows, `os.strerror` knows none of the sockets' errors.
_BIND_FAILURES: dict[int | None, str] = {
    errno.EADDRINUSE: "Address already in use",
    errno.EACCES: "Permission denied",
}


@dataclass(eq=False)
class _Connection:
    socket: socket.socket
    received: bytearray = field(default_factory=bytearray)
    unsent: bytearray = field(default_factory=bytearray)
    may_hold_request: bool = False
    is_ending: bool = False  # once all is sent


class Server:
    """One connection at a time is the client: the first to send INIT."""

    def __init__(self, machine: Machine, port: int, report: Callable[[str], None]) -> None:
        # Watchpoints need this core. Compiling it later would outlast a client's patience.
        library(board_of(machine).model.family.name, watched=True)
        try:
            self._listener = socket.create_server((LOOPBACK, port))
        except OSError as error:
            cause = _BIND_FAILURES.get(error.errno, error.strerror or error)
            raise UsageError(f"Port {port} cannot be used: {cause}. Choose another.") from error
        self._listener.setblocking(False)
        self.address: tuple[str, int] = self._listener.getsockname()
        self._debuggee, self._report = Debuggee(machine), report
        self._connections: list[_Connection] = []
        self._client: _Connection | None = None

    def close(self) -> None:
        for connection in self._connections.copy():
            self._drop(connection)
        self._listener.close()

    @property
    def is_stopped(self) -> bool:
        return self._debuggee.is_stopped

    @property
    def status(self) -> str:
        if not self.is_stopped:
            return ""
        if not self._client:
            return f"Waiting for DeZog on port {self.address[1]}"
        return f"Stopped at ${self._debuggee.machine.cpu.pc:04X}"

    def follow(self, machine: Machine) -> None:
        if machine is not self._debuggee.machine:
            is_alike = machine_type(board_of(machine)) == machine_type(self._debuggee.board)
            if self._client and not is_alike:
                self._drop(self._client, "The model has changed.")
            self._debuggee.follow(machine)

    def stop_at(self, stop: Break) -> None:
        self._debuggee.stop_at(stop)

    def run_headless(self, should_end: Callable[[], bool]) -> None:
        """At full speed, but only while there is a client to see it."""
        while not should_end():
            if self._client and not self.is_stopped:
                self._debuggee.run_frame()
                self.serve(0)
            else:
                self.serve(_IDLE_SECONDS)

    def serve(self, wait_seconds: float) -> bool:
        """Answer what has come, and wait for more unless told to run. Returns whether any did."""
        start, was_stopped, was_busy = time.monotonic(), self.is_stopped, False
        while True:
            self._pass_on_notifications()
            left_seconds = 0 if was_stopped != self.is_stopped else start + wait_seconds
            if not self._exchange(max(0, left_seconds - time.monotonic())):
                return was_busy
            was_busy = True
            if time.monotonic() - start > max(wait_seconds, _LONGEST_TURN_SECONDS):
                return True

    def _pass_on_notifications(self) -> None:
        notifications = self._debuggee.take_notifications()
        if self._client:
            self._client.unsent += notifications

    def _exchange(self, wait_seconds: float) -> bool:
        """A connection is not heard until it has taken its last answer, so nothing piles up."""
        connections = self._connections.copy()
        sending = [each.socket for each in connections if each.unsent]
        hearing = [each.socket for each in connections if not each.unsent]
        waiting = [each.socket for each in connections if each.may_hold_request and not each.unsent]
        readable, writable, _ = select.select(
            [self._listener, *hearing], sending, [], 0 if waiting else wait_seconds
        )
        ready = {*readable, *writable, *waiting}
        for connection in connections:
            if connection.socket in ready:
                self._attend(connection)
        if self._listener in ready:
            self._accept()
        return bool(ready)

    def _accept(self) -> None:
        with suppress(OSError):  # it has given up already
            accepted, _ = self._listener.accept()
            self._connections.append(_Connection(accepted))
            accepted.setblocking(False)
            accepted.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        if len(self._connections) > _MOST_CONNECTIONS:
            self._drop(next(each for each in self._connections if each is not self._client))

    def _attend(self, connection: _Connection) -> None:
        try:
            if not connection.unsent:
                self._hear(connection)
            if connection.unsent:
                del connection.unsent[: connection.socket.send(connection.unsent)]
            if connection.is_ending and not connection.unsent:
                self._drop(connection)
        except BlockingIOError:
            pass
        except OSError:
            self._drop(connection)
        except ZxError as error:
            self._drop(connection, str(error))

    def _hear(self, connection: _Connection) -> None:
        if not connection.may_hold_request:
            data = connection.socket.recv(_RECEIVE_BYTES)
            connection.received += data
            connection.is_ending = not data
        request = take_request(connection.received, is_first=connection is not self._client)
        connection.may_hold_request = bool(request and connection.received)
        if not request:
            return
        if not self._client:
            self._client = connection
            self._report("a debugger has connected.")
        if connection is self._client:
            payload = answer(self._debuggee, request)
            connection.is_ending = request.command == Command.CLOSE
        else:
            self._report("turned a second debugger away.")
            payload, connection.is_ending = FAILED + greeting(self._debuggee), True
        connection.unsent += response(request.sequence_number, payload)
        self._pass_on_notifications()

    def _drop(self, connection: _Connection, fault: str = "") -> None:
        connection.socket.close()
        self._connections.remove(connection)
        if fault:
            self._report(f"ended a connection. {fault}")
        if connection is self._client:
            self._client = None
            self._debuggee.clear()
            self._report("the debugger has left.")
