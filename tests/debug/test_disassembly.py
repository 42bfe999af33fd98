"""Every opcode, against SkoolKit's disassembler, pasmo and the CPU."""

import subprocess
from types import SimpleNamespace

import pytest
from skoolkit.disassembler import Disassembler

import zxemu
from tests.outside import program
from zxemu.debug import disassemble

ORIGIN = 0x8000
PREFIXES = ["", "cb", "ed", "dd", "fd", "ddcb05", "fdcbfb"]


def samples(prefix):
    for operands in (b"\x12\x34", b"\xf0\x80"):
        yield from (bytes.fromhex(prefix) + bytes([op]) + operands + b"\0" for op in range(256))


def skoolkit_text(code):
    memory = [0] * ORIGIN + list(code) + [0] * (0x8000 - len(code))
    config = SimpleNamespace(
        asm_hex=True, asm_lower=False, defb_size=8, defm_size=8, defw_size=1, handle_rst=False,
        opcodes="ALL", wrap=False,
        imaker=lambda _address, text, data: SimpleNamespace(text=text, code=bytes(data)),
    )  # fmt: skip
    return Disassembler(memory, config).disassemble(ORIGIN, ORIGIN + 1, "n")[0]


@pytest.mark.parametrize("prefix", PREFIXES)
def test_skoolkit_agrees(prefix):
    for code in samples(prefix):
        ours, theirs = disassemble(code, ORIGIN)[0], skoolkit_text(code)
        if code[0] in (0xDD, 0xFD) and theirs.text.startswith("DEFB"):
            assert ours.text == f"DEFB ${code[0]:02X}"  # a prefix that changes nothing
        else:
            assert (ours.text, ours.code) == (theirs.text.upper(), theirs.code)


def test_lengths_are_the_cpus():
    cpu = zxemu.Z80()
    for code in (code for prefix in PREFIXES for code in samples(prefix)):
        ours = disassemble(code, ORIGIN)[0]
        jumps = ours.text.startswith(("J", "DJNZ", "CALL", "RET", "RST"))
        if not jumps and not (ours.text.startswith("DEFB") and len(ours.code) == 1):
            cpu.memory[ORIGIN : ORIGIN + len(code)] = code
            cpu.pc, cpu.halted, cpu.bc = ORIGIN, False, 0x100 if code[1] & 2 else 1
            cpu.step()
            assert cpu.pc - ORIGIN == len(ours.code), ours


def test_pasmo_gives_back_the_bytes(tmp_path):
    code = b"".join(
        disassemble(sample)[0].code for prefix in ("", "cb") for sample in samples(prefix)
    )
    texts = [f" {instruction.text}\n" for instruction in disassemble(code, ORIGIN)]
    (tmp_path / "a.asm").write_text(f" ORG {ORIGIN}\n" + "".join(texts))
    subprocess.run([program("pasmo"), "a.asm", "a.bin"], cwd=tmp_path, check=True)
    assert (tmp_path / "a.bin").read_bytes() == code


def test_names_ends_and_wrapping():
    code = bytes.fromhex("cd0300 210300 210080 18f5 c312")
    texts = [each.text for each in disassemble(code, 0xFFFE, {"three": 3, "data": 0x8000})]
    assert texts == ["CALL three", "LD HL,$0003", "LD HL,data", "JR $FFFE", "DEFB $C3,$12"]
    assert str(disassemble(b"\xdd\x36\xff\x07", 0x6000)[0]) == "6000  DD 36 FF 07  LD (IX-$01),$07"
