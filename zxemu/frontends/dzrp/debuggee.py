"""The machine under a client's control: whether it runs, and where it is to stop."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from zxemu.board.board import Board
from zxemu.debug.breakpoints import Break, Breakpoint
from zxemu.frontends.dzrp.protocol import Reason, pause_notification
from zxemu.frontends.dzrp.slots import bank_at
from zxemu.machine.machine import Machine, board_of, monitor_of

_MOST_TRIGGERS = 0x1000
_BRIEF_TSTATES = 2000


class Trigger(NamedTuple):
    """A breakpoint or watchpoint, which counts only while `bank` is paged in at `address`."""

    address: int
    bank: int | None
    length: int = 1
    on: str = "execute"  # or as `Debugger.watch` has it


class Debuggee:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.is_stopped = True
        self._triggers: dict[int, tuple[Trigger, list[Breakpoint]]] = {}
        self._goals: dict[int, Breakpoint] = {}  # where the present step ends, by address
        self._set_out_from = (-1, -1)  # the time and PC
        self._has_met_trigger = False
        self._notifications = b""

    @property
    def board(self) -> Board:
        return board_of(self.machine)

    def follow(self, machine: Machine) -> None:
        """Move the breakpoints to the copy that has taken the machine's place, as in a rewind."""
        triggers = {number: trigger for number, (trigger, _) in self._triggers.items()}
        goals = list(self._goals)
        self.clear()
        if machine.model == self.machine.model:
            for watch in monitor_of(self.machine).breakpoints:  # those that no client set
                monitor_of(machine).add(watch)
        self.machine = machine
        self._triggers = {number: (each, self._arm(each)) for number, each in triggers.items()}
        self._set_goals(goals)

    # Breakpoints and watchpoints

    def add(self, trigger: Trigger) -> int:
        """Returns its number, or 0 if there is no room."""
        free = (number for number in range(1, _MOST_TRIGGERS + 1) if number not in self._triggers)
        if number := next(free, 0):
            self._triggers[number] = trigger, self._arm(trigger)
        return number

    def number_of(self, trigger: Trigger) -> int:
        return next((n for n, (each, _) in self._triggers.items() if each == trigger), 0)

    def remove(self, number: int) -> None:
        if number in self._triggers:
            for each in self._triggers.pop(number)[1]:
                each.remove()

    def clear(self) -> None:
        for number in list(self._triggers):
            self.remove(number)
        self._set_goals(())

    def _arm(self, trigger: Trigger) -> list[Breakpoint]:
        debug, when = self.machine.debug, partial(self._counts, trigger)
        if trigger.on == "execute":
            return [debug.break_at(trigger.address, when=when)]
        wrapped_bytes = max(0, trigger.address + trigger.length - 0x10000)
        spans = (trigger.address, trigger.length - wrapped_bytes), (0, wrapped_bytes)
        return [debug.watch(at, length, on=trigger.on, when=when) for at, length in spans if length]

    def _counts(self, trigger: Trigger, machine: Machine) -> bool:
        is_paged_in = trigger.bank in (None, bank_at(self.board, trigger.address))
        counts = is_paged_in and self._has_moved(machine)
        self._has_met_trigger |= counts
        return counts

    def _has_moved(self, machine: Machine) -> bool:
        return (machine.tstates, machine.cpu.pc) != self._set_out_from

    def _set_goals(self, addresses: Iterable[int]) -> None:
        for each in self._goals.values():
            each.remove()
        debug = self.machine.debug
        self._goals = {at: debug.break_at(at, when=self._has_moved) for at in set(addresses)}

    # Running

    def resume(self, goals: Iterable[int] = ()) -> None:
        """DeZog steps by naming each address at which the instruction could end."""
        self._set_goals(goals)
        self._set_out_from = self.machine.tstates, self.machine.cpu.pc
        self.is_stopped = self._has_met_trigger = False
        if self._goals:  # most steps are over at once, and need not wait for the next frame
            self._run(self.machine.tstates + _BRIEF_TSTATES)

    def run_frame(self) -> None:
        self._run(self.machine.tstates + self.machine.clock_hz)

    def _run(self, deadline: int) -> None:
        try:
            self.board.run(deadline, self.machine.frame_count + 1)
        except Break as stop:
            self.stop_at(stop)

    def pause(self) -> None:
        if not self.is_stopped:
            self._stop(Reason.PAUSED, self.machine.cpu.pc)

    def stop_at(self, stop: Break) -> None:
        reasons = {
            "execute": Reason.BREAKPOINT,
            "read": Reason.WATCHED_READ,
            "write": Reason.WATCHED_WRITE,
        }
        if stop.kind == "execute" and stop.address in self._goals:
            # Told of a breakpoint here whose condition is false, DeZog would run on past the step.
            self._stop(Reason.STEP_ENDED, stop.address)
        elif self._has_met_trigger and stop.kind in reasons:
            self._stop(reasons[stop.kind], stop.address, str(stop))
        else:  # one that the client did not set, and would otherwise pass over
            self._stop(Reason.OTHER, self.machine.cpu.pc, str(stop))

    def _stop(self, reason: Reason, address: int, remark: str = "") -> None:
        self.is_stopped = True
        self._set_goals(())
        bank = bank_at(self.board, address)
        self._notifications += pause_notification(reason, address, bank, remark)

    def take_notifications(self) -> bytes:
        notifications, self._notifications = self._notifications, b""
        return notifications
