"""The commands of `zxemu debug`. Each method's docstring is its usage and its help."""

import cmd
import difflib
import inspect
import re
from collections.abc import Callable
from contextlib import suppress

from zxemu.arguments import whole_number
from zxemu.basic.areas import RAM_START
from zxemu.board.banking import is_next
from zxemu.board.memory import Bytes
from zxemu.board.registers import is_register
from zxemu.debug import operands
from zxemu.debug.banks import paged_out_banks
from zxemu.debug.breakpoints import Break, Breakpoint
from zxemu.debug.search import character_codes
from zxemu.debug.source import as_paged, excerpt, quoted
from zxemu.debug.trace import table
from zxemu.errors import UsageError, ZxError
from zxemu.machine import describing
from zxemu.machine.machine import Machine, board_of, monitor_of
from zxemu.machine.next_memory import Pages
from zxemu.machine.next_registers import NextRegisters
from zxemu.symbols import BankedAddress

_SHORT_NAMES = {"b": "break", "c": "continue", "s": "step", "n": "next", "r": "regs", "q": "quit"}
_OTHER_NAMES = _SHORT_NAMES | {"bt": "backtrace", "?": "help", "exit": "quit"}
_REPEATED = ("step", "next", "into", "over", "nextline", "back", "continue", "finish", "trace")
_ROW_BYTES = 16
_MOST_FINDS = 40
_TOP_WINDOW = 0xC000


class Prompt(cmd.Cmd):
    """A command takes its words as arguments; `rest` is the whole text, and `when` follows "if"."""

    prompt = "(zx) "

    def __init__(self, zx: Machine) -> None:
        super().__init__()
        self.exit_code = 0  # of the last error
        self._zx, self._debug = zx, zx.debug
        self._breakpoints: dict[int, tuple[Breakpoint, str]] = {}
        self._last_number, self._repeat = 0, ""

    def onecmd(self, line: str) -> bool:
        name, _, rest = re.sub(r"\s", " ", line.strip() or self._repeat, count=1).partition(" ")
        if name == "EOF" and self.prompt:
            print()
        name = "quit" if name == "EOF" else _OTHER_NAMES.get(name.lower(), name.lower())
        self._repeat = f"{name} {rest}" if name in _REPEATED and self.prompt else ""
        try:
            if name and not name.startswith("#"):
                self._obey(name, rest.strip())
        except Break as stop:
            self.show_position(stop)
        except KeyboardInterrupt:
            self.show_position("\nInterrupted.")
        except ZxError as error:
            self.exit_code = error.exit_code
            print(error)
        return name == "quit"

    def show_position(self, reason: Break | str | None = None) -> None:
        zx = self._zx
        parts: list[object]
        if isinstance(reason, Break) and reason.kind == "line":
            parts = [describing.basic_line(zx) or reason, describing.variables(zx)]
        else:
            line = describing.basic_line(zx) if reason and zx.cpu.pc < RAM_START else ""
            parts = [reason, line, describing.registers(zx), describing.next_instruction(zx)]
        print(*filter(None, parts), sep="\n")

    def _obey(self, name: str, rest: str) -> None:
        if name not in self._commands():
            close = difflib.get_close_matches(name, self._commands(), 1)
            cure = f"Did you mean {close[0]}?" if close else "Type help."
            raise UsageError(f"There is no command {name!r}. {cure}")
        method = self._commands()[name]
        signature = inspect.signature(method)
        keywords = {}
        if "when" in signature.parameters:
            rest, _, keywords["when"] = rest.partition(" if ")
        words = [rest] if "rest" in signature.parameters and rest else rest.split()
        try:
            signature.bind(*words, **keywords)
        except TypeError:
            raise UsageError(f"Usage: {_usage(method)}") from None
        method(*words, **keywords)

    def _commands(self) -> dict[str, Callable[..., None]]:
        names = (name for name in vars(Prompt) if name.startswith("do_"))
        return {name.removeprefix("do_"): getattr(self, name) for name in names}

    @property
    def _operands(self) -> operands.Operands:
        return operands.Operands(board_of(self._zx), self._zx.symbols)

    def _number(self, text: str) -> int:
        return self._operands.number(text)

    def _paged(self, address: int, bank: int | None) -> BankedAddress:
        return as_paged(board_of(self._zx), address, bank)

    def _memory(self, bank: int | None) -> Bytes:
        if bank is None:
            return self._zx.memory
        board = board_of(self._zx)
        return (Pages(board) if is_next(board) else self._zx.banks)[bank]

    def _keep(self, breakpoint: Breakpoint, when: str) -> None:
        self._last_number += 1
        text = f"{self._last_number}: {breakpoint}" + (f" if {when}" if when else "")
        self._breakpoints[self._last_number] = breakpoint, text
        print(text)

    def do_break(self, address: str, *, when: str) -> None:
        """break ADDRESS|FILE:LINE [if a == 13]: stop before that instruction"""
        is_line = self._operands.is_source_line(address)
        at, bank = (address, None) if is_line else self._operands.address(address)
        self._keep(self._debug.break_at(at, bank=bank, when=when or None), when)

    def do_line(self, line: str, *, when: str) -> None:
        """line NUMBER [if n > 3]: stop before a BASIC line"""
        self._keep(self._debug.break_at_line(self._number(line), when=when or None), when)

    def do_watch(self, address: str, length: str = "1", on: str = "write", *, when: str) -> None:
        """watch ADDRESS [LENGTH] [read|write|access] [if ...]: stop after that is done"""
        if length in ("read", "write", "access"):
            length, on = "1", length
        (first, bank), count = self._operands.address(address), self._number(length)
        self._keep(self._debug.watch(first, count, on=on, bank=bank, when=when or None), when)

    def do_port(self, port: str, on: str = "access", *, when: str) -> None:
        """port PORT [read|write|access] [if ...]: stop after an IN or OUT"""
        self._keep(self._debug.watch_port(self._number(port), on=on, when=when or None), when)

    def do_breaks(self) -> None:
        """breaks: list them all"""
        rows = [f"{text}, {point.hits} hits" for point, text in self._breakpoints.values()]
        print("\n".join(rows) or "None is set.")

    def do_delete(self, which: str) -> None:
        """delete NUMBER|all: remove breakpoints"""
        for number in list(self._breakpoints) if which == "all" else [self._number(which)]:
            if number not in self._breakpoints:
                raise UsageError(f"There is no breakpoint {number}. `breaks` lists them.")
            self._breakpoints.pop(number)[0].remove()

    def do_continue(self, seconds: str = "60") -> None:
        """continue [SECONDS]: run to a breakpoint, or for that long (60)"""
        self.show_position(self._run_for(seconds) or f"Ran for {seconds} s.")

    def _run_for(self, seconds: str) -> Break | None:
        return monitor_of(self._zx).move(None, operands.seconds(seconds))

    def do_step(self, count: str = "1") -> None:
        """step [COUNT]: run instructions"""
        self.show_position(self._debug.step(self._number(count)))

    def do_next(self) -> None:
        """next: run one instruction, with any routine that it calls"""
        self.show_position(self._debug.step_over())

    def do_into(self) -> None:
        """into: run to the next line of assembler or C, in any routine"""
        self.show_position(self._debug.step_source())

    def do_over(self) -> None:
        """over: run one line of assembler or C, with any routines that it calls"""
        self.show_position(self._debug.step_source(over=True))

    def do_finish(self) -> None:
        """finish: run until this routine returns"""
        self.show_position(self._debug.step_out())

    def do_nextline(self) -> None:
        """nextline: run to the start of the next BASIC line"""
        self.show_position(self._debug.step_line())

    def do_back(self, count: str = "1") -> None:
        """back [COUNT]: undo instructions"""
        self._debug.step_back(self._number(count))
        self.show_position()

    def do_trace(self, count: str = "20") -> None:
        """trace [COUNT]: step, showing T-states and contention"""
        with self._debug.trace() as trace:
            stop = self._debug.step(self._number(count))
        print(*filter(None, [table(trace), stop]), sep="\n")

    def do_profile(self, seconds: str, by: str = "") -> None:
        """profile SECONDS [address|label|line]: run, and show where the time went"""
        with self._debug.profile() as profile:
            profile.table(by or "address")  # so that a misspelling is found first
            stop = self._run_for(seconds)
        print(*filter(None, [profile.table(by) if by else str(profile), stop]), sep="\n")

    def do_regs(self) -> None:
        """regs: show the time, any paging, and the registers"""
        self.show_position(f"{describing.moment(self._zx)}\n{describing.paging(self._zx)}".rstrip())

    def do_set(self, register: str, value: str) -> None:
        """set REGISTER|FLAG VALUE: change a register or a flag"""
        cpu, name = self._zx.cpu, operands.register_name(register)
        if bit := operands.FLAG_BITS.get(name):
            cpu.f = cpu.f & ~bit | bit * whole_number(self._number(value), name, 1)
        elif is_register(name):
            setattr(cpu, name, self._number(value))
        else:
            raise UsageError(f"There is no register called {register!r}.")

    def do_nextreg(self, number: str = "", value: str = "") -> None:
        """nextreg [NUMBER [VALUE]]: show a Next's registers, or show or write one"""
        registers = NextRegisters(board_of(self._zx))
        if not number:
            for first in range(0, 0x100, _ROW_BYTES):
                row = bytes(registers[first + column] for column in range(_ROW_BYTES))
                print(f"{first:02X}  {row.hex(' ').upper()}")
            return
        index = self._number(number)
        if value:
            registers[index] = self._number(value)
        held = registers[index]
        print(f"NextReg ${index:02X} = ${held:02X}  %{held:08b}")

    def do_backtrace(self) -> None:
        """backtrace: show the calls that led here"""
        print(describing.backtrace(self._zx))

    def do_source(self, address: str = "pc", count: str = "11") -> None:
        """source [ADDRESS] [COUNT]: show the lines of assembler or C around an address"""
        at = self._operands.address(address)
        if not (line := self._zx.symbols.source_at(*self._paged(*at))):
            raise UsageError(f"No source line is known for {at}.")
        print(excerpt(line, whole_number(self._number(count), "The number of lines", 9999, 1)))

    def do_dis(self, address: str = "pc", count: str = "10") -> None:
        """dis [ADDRESS] [COUNT]: disassemble"""
        at, bank = self._operands.address(address)
        symbols, shown = self._zx.symbols, None
        for instruction in self._debug.disassemble(at, self._number(count), bank=bank):
            place = self._paged(instruction.address, bank)
            name, offset = symbols.label(*place) or ("", 1)
            line = symbols.source_at(*place)
            row = f"{instruction!s:40} {quoted(None if line == shown else line)}".rstrip()
            print(row if offset else f"{name}:\n{row}")
            shown = line

    def do_mem(self, address: str, length: str = "64") -> None:
        """mem ADDRESS [LENGTH]: show memory"""
        first, bank = self._operands.address(address)
        memory = self._memory(bank)
        start = first % len(memory)
        data = memory[start : start + max(0, self._number(length))]
        for offset in range(0, len(data), _ROW_BYTES):
            row = data[offset : offset + _ROW_BYTES]
            text = "".join(chr(byte) if 0x20 <= byte < 0x7F else "." for byte in row)
            print(f"{first + offset:04X}  {row.hex(' ').upper():{3 * _ROW_BYTES}} {text}")

    def do_find(self, rest: str) -> None:
        """find "TEXT"|BYTE|?...: search memory and every bank; ? is any byte"""
        board, pattern = board_of(self._zx), list[int | None]()
        for word in re.findall(r'"[^"]*"|\S+', rest):
            if re.fullmatch('".*"', word):
                pattern += character_codes(board, word[1:-1])
            else:
                pattern.append(None if word == "?" else self._number(word))
        found = [BankedAddress(address) for address in self._debug.find(pattern)]
        for bank in paged_out_banks(board):
            offsets = self._debug.find(pattern, bank=bank)
            found += [BankedAddress(_TOP_WINDOW + offset, bank) for offset in offsets]
        rows = [monitor_of(self._zx).place(*at) for at in found[:_MOST_FINDS]]
        more = [f"and {len(found) - _MOST_FINDS} more"] if found[_MOST_FINDS:] else []
        print("\n".join(rows + more) or "It is not there.")

    def do_poke(self, address: str, byte: str, *more: str) -> None:
        """poke ADDRESS BYTE...: change memory"""
        first, bank = self._operands.address(address)
        values = [whole_number(self._number(text), "A byte", 0xFF) for text in (byte, *more)]
        memory = self._memory(bank)
        start = first % len(memory)
        if start + len(values) > len(memory):
            raise UsageError(f"That goes past the last address, ${first | len(memory) - 1:04X}.")
        memory[start : start + len(values)] = values

    def do_screen(self) -> None:
        """screen: show the screen as text"""
        print(describing.framed_screen(self._zx))

    def do_list(self) -> None:
        """list: show the BASIC program"""
        print(self._zx.basic.listing().rstrip() or "There is no program.")

    def do_vars(self) -> None:
        """vars: show BASIC's variables"""
        print(describing.variables(self._zx) or "There are no variables.")

    def do_type(self, rest: str) -> None:
        r"""type TEXT: type it; \n is ENTER"""
        self._zx.type(rest.replace(r"\n", "\n"))

    def do_press(self, key: str, *more: str) -> None:
        """press KEY...: press keys together"""
        self._zx.press(key, *more)

    def do_enter(self, rest: str) -> None:
        """enter LINE: enter a BASIC line or command"""
        self._zx.basic.enter(rest)

    def do_symbols(self, rest: str) -> None:
        """symbols FILE: load a symbol file"""
        self._zx.symbols.load(rest)

    def do_save(self, rest: str) -> None:
        """save FILE: save a snapshot, or with .png the picture"""
        (self._zx.screen if rest.lower().endswith(".png") else self._zx).save(rest)

    def do_help(self, arg: str = "") -> None:
        """help [COMMAND]: this list"""
        commands = self._commands()
        with suppress(KeyError):
            commands = {arg: commands[_OTHER_NAMES.get(arg, arg)]}
        for method in commands.values():
            print(f"{_usage(method):52} {str(method.__doc__).partition(': ')[2]}")
        print(
            "Numbers are decimal, or hexadecimal as $8000. An address may be a symbol, a register "
            "or a sum.\nAn address in one RAM bank is written as 3:$C000, and a source line as "
            "game.asm:25.\nOn a Next, those banks are its 8K pages.\n"
            "A condition joins comparisons and flags with and, or and not. The flags "
            f"are\n{', '.join(operands.FLAG_BITS)}, or as in a jump: z, nz, c...\n"
            f"Short forms: {', '.join(map(' for '.join, _SHORT_NAMES.items()))}."
        )

    def do_quit(self) -> None:
        """quit: leave"""


def _usage(method: Callable[..., None]) -> str:
    return str(method.__doc__).partition(": ")[0]
