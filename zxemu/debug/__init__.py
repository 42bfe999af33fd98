"""The debugger, the profiler and the disassembler. A machine's own is `zx.debug`."""

from zxemu.debug.backtrace import StackFrame
from zxemu.debug.breakpoints import Break, Breakpoint
from zxemu.debug.counts import Cost
from zxemu.debug.debugger import Debugger
from zxemu.debug.disassembly import Instruction, disassemble
from zxemu.debug.host_port import GuestExit, HostPort
from zxemu.debug.profile import Profile
from zxemu.debug.trace import Step, Trace

__all__ = [
    "Break",
    "Breakpoint",
    "Cost",
    "Debugger",
    "GuestExit",
    "HostPort",
    "Instruction",
    "Profile",
    "StackFrame",
    "Step",
    "Trace",
    "disassemble",
]
