"""`zx.call` with a stack, and symbols that have banks."""

import pytest

import zxemu

LOOP_A_WHILE = "01 00 20 0B 78 B1 20 FB"  # for three frames


def with_code(code, model="48k"):
    zx = zxemu.Machine(model)
    zx.basic.wait_for_prompt()
    zx.memory.write(0x8000, bytes.fromhex(code))
    return zx


@pytest.mark.parametrize(
    "code",
    [
        "C1 D1 E1 E5 D5 C5 C9",  # pops them, and puts them back
        "C1 D1 E1 C5 C9",  # POP BC; POP DE; POP HL; PUSH BC; RET
        "E1 D1 E3 C9",  # POP HL; POP DE; EX (SP),HL; RET
        "DD E1 D1 E1 DD E9",  # returns by JP (IX)
        "C1 D1 D5 21 04 00 39 F9 C5 21 78 56 C9",  # drops them by loading SP
    ],
)
def test_a_routine_may_pop_its_arguments_or_leave_them(code):
    zx = with_code(code)
    before = zx.cpu.pc, zx.cpu.sp
    zx.call(0x8000, stack=b"\x34\x12\x78\x56", iff1=0)
    assert (zx.cpu.de, zx.cpu.hl, zx.cpu.pc, zx.cpu.sp) == (0x1234, 0x5678, *before)


@pytest.mark.parametrize(("code", "excess"), [("E1 C9", 2), ("E1 E1 C9", 4), ("E1 E1 E1 C9", 6)])
def test_a_return_to_an_argument_or_beyond_is_a_crash(code, excess):
    with pytest.raises(zxemu.Crash, match=f"took {excess} bytes too many"):
        with_code(code).call(0x8000, stack=b"\0\x90\0\xa0")


@pytest.mark.parametrize("jump", ["E9", "E5 C9"])
def test_an_argument_may_be_jumped_to(jump):
    zx = with_code("C1 E1 D1 C5" + jump)
    zx.memory.write(0x9000, b"\x3e\x2a\xc9")
    zx.call(0x8000, stack=b"\0\x90\0\0")
    assert zx.cpu.a == 42


def test_a_stack_that_does_not_fit_changes_no_memory():
    zx = with_code("C9")
    with pytest.raises(zxemu.UsageError, match="not in RAM"):
        zx.call(0x8000, sp=0x4004, stack=b"abcdef")
    assert zx.memory.read(0x4000, 4) == bytes(4)


def test_flags_go_in_and_come_out_by_name():
    zx = with_code("CE 00 C9")  # ADC A,0
    zx.call(0x8000, a=0x7F, carry=True)
    cpu = zx.cpu
    assert (cpu.sign, cpu.overflow, cpu.parity, cpu.half_carry) == (True,) * 4
    assert (cpu.zero, cpu.carry, cpu.subtract) == (False,) * 3
    cpu.f, cpu.zero, cpu.subtract, cpu.half_carry = 0x01, True, True, True
    assert cpu.f == 0x53


def banked(model, tmp_path):
    """`one` and `three` are both at C000, and each gives its bank's number."""
    rows = [f"a.asm|1||0|{bank}|49152|L|,{name}," for name, bank in (("one", 1), ("three", 3))]
    device = "a.asm|1||0|-1|-1|Z|pages.size:16384,pages.count:8,slots.count:4,slots.adr:0,16384,32768,49152"  # noqa: E501
    (tmp_path / "a.sld").write_text("\n".join(["|SLD.data.version|1", device, *rows, ""]))
    zx = with_code("", model)
    zx.symbols.load(tmp_path / "a.sld")
    for bank in {1, 3} & set(zx.banks):
        zx.banks[bank].write(0, bytes.fromhex(f"{LOOP_A_WHILE} 3E 0{bank} C9"))
    return zx


@pytest.mark.parametrize("model", ["128k", "plus3"])
def test_a_symbols_bank_is_paged_in_for_the_call_despite_interrupts(model, tmp_path):
    zx = banked(model, tmp_path)
    before = repr(zx.paging), zx.memory[0x5B5C]
    for name, bank in (("one", 1), ("three", 3)):
        assert zx.call_c(name, returns="char") == bank
        assert zx.call(name, a=0) > 3 * 69888 and zx.cpu.a == bank
        assert (repr(zx.paging), zx.memory[0x5B5C]) == before


def test_a_bank_that_cannot_be_paged_in_is_refused(tmp_path):
    with pytest.raises(zxemu.UsageError, match="no RAM bank 1"):
        banked("48k", tmp_path).call("one")
    zx = banked("128k", tmp_path)
    zx.memory.write(0x8000, bytes.fromhex("ED 79 C9"))
    zx.call(0x8000, bc=0x7FFD, a=0x33, iff1=0, sp=0x9000)
    with pytest.raises(zxemu.UsageError, match="locked"):
        zx.call("one")
    assert zx.call_c("three", returns="char") == 3


def test_run_until_waits_for_the_symbols_own_bank(tmp_path):
    zx = banked("128k", tmp_path)
    zx.memory.write(0x8000, b"".join(
        bytes.fromhex(f"F3 01 FD 7F 3E 1{bank} ED 79 CD 00 C0") for bank in (1, 3)
    ))  # fmt: skip
    zx.cpu.pc, zx.cpu.sp, zx.cpu.halted = 0x8000, 0x9000, False
    zx.run_until(pc="three")
    assert (zx.cpu.pc, zx.paging.ram) == (0xC000, 3)


def test_a_symbol_reads_and_writes_its_own_bank(tmp_path):
    zx = banked("128k", tmp_path)
    zx.memory["one"] = 9
    zx.memory.write("three", b"Hi\0")
    assert (zx.banks[1][0], zx.banks[3][:3], zx.paging.ram) == (9, b"Hi\0", 7)
    assert (zx.memory["one"], zx.memory.string("three")) == (9, "Hi")
    assert zx.memory["three":0xC002] == b"Hi" and zx.memory.word("three") == 0x6948


def test_words_and_strings():
    zx = zxemu.Machine("48k")
    zx.symbols.update(score=0x9000, end=0x9002, top=0x10000)
    zx.memory.set_word("score", -2)
    assert zx.memory["score":"end"] == b"\xfe\xff" and zx.memory[0xFFFF:"top"] == b"\0"
    assert (zx.memory.word("score"), zx.memory.word(0x9000, signed=True)) == (65534, -2)
    zx.memory[0xFFFF] = 1
    for past_the_end in (zx.memory.word, zx.memory.string):
        with pytest.raises(IndexError):
            past_the_end(0xFFFF)
    with pytest.raises(zxemu.UsageError, match="Did you mean 'score'"):
        zx.memory["scor"]
