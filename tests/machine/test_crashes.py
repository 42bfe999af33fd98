"""`call` returns only when the routine has."""

import pytest

import zxemu
from tests.assembling import assemble, code_address
from tests.blank import blank

SPECTRUMS = ("16k", "48k", "128k", "plus2", "plus3", "tc2048", "ts2068")


def call(zx, source, **registers):
    origin = code_address(zx) - 0x200
    code = assemble(source, origin)
    zx.memory[origin : origin + len(code)] = code
    return zx.call(origin, **{"iff1": 0, "timeout": 5} | registers)


@pytest.mark.zx_models("all")
@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("PUSH BC | RET", r"(?s)reset the machine.*C5 +PUSH BC\n.*C9 +RET$"),
        ("RST 0", r"(?s)reset the machine.*RST \$00$"),
        ("POP HL | RET", r"(?s)2 bytes too many.*POP HL\n.*RET$"),
        ("POP HL | POP DE | RET", "4 bytes too many"),
        ("INC SP | RET", "1 bytes too many"),
    ],
)
def test_a_routine_that_does_not_return_is_a_crash(zx, source, message):
    with pytest.raises(zxemu.Crash, match=message):
        call(zx, source, bc=0)


@pytest.mark.zx_models("16k", "48k", "tc2048", "ts2068", "zx80", "zx81")
def test_the_error_handler_is_a_crash_that_names_the_report(zx):
    with pytest.raises(zxemu.Crash, match=r"(?s)error handler, with report 2 .*RST \$08"):
        call(zx, "RST 8 | DEFB 1")


@pytest.mark.zx_models("128k", "plus3")
def test_the_error_handler_is_found_under_a_128k_program(zx):
    zx.basic.enter("PAUSE 0")
    zx.run(frames=5)
    with pytest.raises(zxemu.Crash, match="report B Integer out of range"):
        call(zx, "RST 8 | DEFB 10")


@pytest.mark.zx_models("48k", "ts2068")
def test_unwinding_to_the_roms_own_loop_is_no_return(zx):
    with pytest.raises(zxemu.Crash, match="left its stack"):
        call(zx, "LD SP,(23613) | RET")


def test_a_reset_is_noticed_at_power_on_where_the_return_address_is_0():
    with pytest.raises(zxemu.Crash, match="reset"):
        call(blank("48k"), "PUSH BC | RET", bc=0)


@pytest.mark.zx_models(*SPECTRUMS)
@pytest.mark.parametrize(
    "source",
    [
        "POP HL | JP (HL)",
        "POP HL | LD ({exit}+1),HL | exit: JP 0",
        "POP HL | POP DE | CALL {sub} | PUSH DE | PUSH HL | sub: RET",
        "LD ({back}+1),SP | LD SP,32767 | CALL {sub} | POP DE | back: LD SP,0 | sub: RET",
        "LD IX,0 | ADD IX,SP | LD HL,65500 | ADD HL,SP | LD SP,HL | LD SP,IX | RET",
    ],
)
def test_tricks_with_the_stack_are_no_crash(zx, source):
    before = zx.cpu.pc, zx.cpu.sp
    assert call(zx, source) < 200
    assert (zx.cpu.pc, zx.cpu.sp) == before


def test_a_routine_may_trap_its_own_errors(zx):
    source = """
        LD HL,(23613) | PUSH HL | LD HL,{caught} | PUSH HL | LD (23613),SP
        RST 8 | DEFB 5
        caught: POP HL | LD (23613),HL | LD A,(23610) | RET
    """
    call(zx, source)
    assert zx.cpu.a == 5


def test_address_0_is_no_reset_while_ram_is_there():
    zx = blank("plus3")
    call(zx, "LD BC,8189 | LD A,3 | OUT (C),A | LD A,201 | LD (0),A | RST 0 | RET", sp=0x7F00)
    assert zx.cpu.sp == 0x7F00


def test_a_crash_is_noticed_under_the_debugger_and_names_symbols(zx):
    zx.symbols["start"] = 0x7E00
    with zx.debug.profile(), pytest.raises(zxemu.Crash, match=r"RET +start\+1"):
        call(zx, "POP HL | RET")
