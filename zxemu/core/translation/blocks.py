"""A ROM as LLVM functions, one for each place that can be jumped to.

A function calls `step` with each instruction's bytes as a constant, and LLVM folds the CPU's source
to that one instruction. It does not start unless its last instruction would begin before `z.limit`.
It leaves by a tail call: straight to the next function where that is known, and otherwise through a
table by PC. Returning hands back to the interpreter.
"""

import functools
import itertools
from collections.abc import Callable, Iterator

from zxemu.core.build.native import ENTRY_PREFIX
from zxemu.core.records import Record
from zxemu.core.systems.spectrum.state import DOS_ENTRIES_START
from zxemu.core.translation.flow import Instruction, decode, decode_unless_padding, find_entries
from zxemu.core.translation.supply import ENTRY_NAME

STEP_SYMBOL = ENTRY_PREFIX + "step"

_MOST_INSTRUCTIONS = 24
# With every bus cycle delayed by 7 T: CPIR's, and for any other prefix EX (SP),IX's.
_LONGEST_EXTENDED_TSTATES, _LONGEST_OTHER_TSTATES = 21 + 7 * 11, 23 + 7 * 7
# With this convention, a function need save none of the host's registers.
_BLOCK = "preserve_nonecc void"


def rom_as_llvm(rom: bytes, record: type[Record]) -> str:
    return _Writer(rom, record).module()


class _Writer:
    def __init__(self, rom: bytes, record: type[Record]) -> None:
        entries = find_entries(rom)
        self._rom, self._record = rom, record
        self._entries = entries.likely | entries.possible
        self._block_ends = entries.likely  # a block runs on through an entry that is only possible
        self._unwritten = sorted(self._entries, reverse=True)
        self._lines: list[str] = []
        self._names = (f"v{number}" for number in itertools.count())

    def module(self) -> str:
        while self._unwritten:
            self._write_block(self._unwritten.pop())
        table = ", ".join(f"ptr {self._block_at(address)}" for address in range(len(self._rom)))
        self._say(
            f"@blocks = internal constant [{len(self._rom)} x ptr] [{table}]",
            f"declare i32 @{STEP_SYMBOL}(ptr, ptr, ptr, i64)",
            f"define internal {_BLOCK} @interpret(ptr %z) nounwind {{ ret void }}",
            f"define internal {_BLOCK} @start(ptr %z) nounwind noinline {{",
        )
        self._go_anywhere()
        self._say(
            "}",
            # It is called as a wire's handler is.
            f"define i32 @{ENTRY_PREFIX}{ENTRY_NAME}(ptr %result, ptr %error, ptr %z) nounwind {{",
            f"call {_BLOCK} @start(ptr %z)",
            "ret i32 0 }",
        )
        return "\n".join(self._lines)

    def _write_block(self, address: int) -> None:
        *leading, last = instructions = list(self._run_from(address))
        self._say(
            f"define internal {_BLOCK} {self._block_at(address)}(ptr %z) nounwind noinline {{"
        )
        self._say("%result = alloca i64")
        longest_tstates = sum(
            _LONGEST_EXTENDED_TSTATES if each.code[0] == 0xED else _LONGEST_OTHER_TSTATES
            for each in leading
        )
        latest_start = self._compute(f"add i64 {self._load('t')}, {longest_tstates}")
        self._leave_unless(f"slt i64 {latest_start}, {self._load('limit')}", self._hand_back)
        if last.end >= DOS_ENTRIES_START:  # a disk interface may be watching these fetches
            self._leave_unless(
                f"sle i64 {last.end}, {self._load('translated_end')}", self._hand_back
            )
        for instruction in instructions:
            code = int.from_bytes(instruction.code, "little")
            self._say(f"store i64 {instruction.address}, ptr {self._field('pc')}")
            self._say(f"call i32 @{STEP_SYMBOL}(ptr %result, ptr null, ptr %z, i64 {code})")
            if instruction.may_go_on and instruction.may_jump:
                went_on = f"eq i64 {self._load('pc')}, {instruction.end}"
                self._leave_unless(went_on, functools.partial(self._go_to, instruction.target))
        if last.may_go_on:
            self._add_entry(last.end)
        self._go_to(last.end if last.may_go_on else last.target)
        self._say("}")

    def _run_from(self, address: int) -> Iterator[Instruction]:
        instruction = decode(self._rom, address)
        for _ in range(_MOST_INSTRUCTIONS):
            if instruction is None:
                return
            yield instruction
            is_last = instruction.may_lower_limit or instruction.end in self._block_ends
            if is_last or not instruction.may_go_on:
                return
            instruction = decode_unless_padding(self._rom, instruction.end)

    def _add_entry(self, address: int) -> None:
        if address not in self._entries and decode_unless_padding(self._rom, address):
            self._entries.add(address)
            self._block_ends.add(address)
            self._unwritten.append(address)

    def _block_at(self, address: int) -> str:
        return f"@at_{address:04X}" if address in self._entries else "@interpret"

    def _go_to(self, address: int | None) -> None:
        if address is None:
            self._go_anywhere()
        else:
            self._tail_call(self._block_at(address))

    def _go_anywhere(self) -> None:
        pc = self._load("pc")
        self._leave_unless(f"ult i64 {pc}, {len(self._rom)}", self._hand_back)
        place = self._compute(f"getelementptr inbounds ptr, ptr @blocks, i64 {pc}")
        self._tail_call(self._compute(f"load ptr, ptr {place}"))

    def _tail_call(self, function: str) -> None:
        self._say(f"musttail call {_BLOCK} {function}(ptr %z)", "ret void")

    def _hand_back(self) -> None:
        self._say("ret void")

    def _leave_unless(self, comparison: str, leave: Callable[[], None]) -> None:
        holds, stay, go = self._compute(f"icmp {comparison}"), next(self._names), next(self._names)
        self._say(f"br i1 {holds}, label %{stay}, label %{go}", f"{go}:")
        leave()
        self._say(f"{stay}:")

    def _load(self, field: str) -> str:
        return self._compute(f"load i64, ptr {self._field(field)}")

    def _field(self, field: str) -> str:
        return self._compute(f"getelementptr inbounds i8, ptr %z, i64 {self._record.offset(field)}")

    def _compute(self, operation: str) -> str:
        name = f"%{next(self._names)}"
        self._say(f"{name} = {operation}")
        return name

    def _say(self, *lines: str) -> None:
        self._lines += lines
