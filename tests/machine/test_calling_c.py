"""`zx.call_c`, against what SDCC makes of the same functions in each convention."""

import itertools
import re
import subprocess

import pytest

import zxemu
from tests import outside

ATTRIBUTES = {
    "sdcccall1": ("__sdcccall(1)", "__sdcccall(1) __z88dk_callee"),
    "sdcccall0": ("__sdcccall(0)", "__sdcccall(0) __z88dk_callee"),
    "smallc": ("__smallc",),
    "callee": ("__smallc __z88dk_callee",),
    "fastcall": ("__z88dk_fastcall",),
}
VALUES = {
    "int8_t": (-3, 5, -7),
    "uint16_t": (0xFEDC, 0x1234, 777),
    "long": (-70000, 1 << 20, 99999),
}
LISTS = [
    *(types for count in (1, 2) for types in itertools.product(VALUES, repeat=count)),
    ("int8_t", "int8_t", "int8_t"),
    ("uint16_t", "int8_t", "long"),
    ("long", "long", "long"),
]
CASES = [
    (convention, attribute, types)
    for convention, attributes in ATTRIBUTES.items()
    for attribute in attributes
    for types in LISTS
    if convention != "fastcall" or len(types) == 1
]
SOURCE = """
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
int total;
int subtract(int a, int b) { return a - b; }
bool is_odd(int a) { return a & 1; }
float halve(float a) { return a / 2; }
void add_to(int *where, int n) { *where += n; }
int apply(int (*f)(int, int), int a) { return f(a, 1); }
void shout(char *to, const char *from) { while (*from) *to++ = *from++ - 32; }
int alternate(int count, ...) {
    va_list rest; int sum = 0;
    va_start(rest, count);
    while (count--) sum = va_arg(rest, int) - sum;
    return sum;
}
"""


def source():
    yield SOURCE
    for number, (_, attribute, types) in enumerate(CASES):
        parameters = ", ".join(f"{name} p{n}" for n, name in enumerate(types))
        terms = " - ".join(f"((long)p{n} << {n})" for n in range(len(types)))
        yield f"long mix{number}({parameters}) {attribute} {{ return {terms}; }}"
    for convention, (attribute, *_) in ATTRIBUTES.items():
        for name in VALUES:
            yield f"{name} not_{convention}_{name}({name} a) {attribute} {{ return ~a; }}"


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sdcc")
    (folder / "f.c").write_text("\n".join(source()) + "\n")
    options = "-mz80 --no-std-crt0 --code-loc 0x8000 --data-loc 0x7000 --max-allocs-per-node 50"
    subprocess.run([outside.program("sdcc"), *options.split(), "f.c"], cwd=folder, check=True)
    zx = zxemu.Machine("48k")
    for line in (folder / "f.ihx").read_text().split():
        record = bytes.fromhex(line[1:])
        address = int.from_bytes(record[1:3], "big")
        zx.memory[address : address + record[0]] = record[4:-1]
    for name, value in re.findall(r"DEF (\S+) (\S+)", (folder / "f.noi").read_text()):
        zx.symbols[name] = int(value, 16)
    return zx


@pytest.fixture
def zx(compiled):
    return compiled.fork()


@pytest.mark.parametrize("convention", ATTRIBUTES)
def test_arguments_of_every_size_arrive(zx, convention):
    for number, (its_convention, attribute, types) in enumerate(CASES):
        if its_convention == convention:
            values = [VALUES[name][n] for n, name in enumerate(types)]
            expected = values[0] - sum(value << n for n, value in enumerate(values) if n)
            manner = {"takes": ", ".join(types), "returns": "long", "convention": convention}
            assert zx.call_c(f"mix{number}", *values, **manner) == expected, (attribute, types)
            assert zx.cpu.sp == 0xFFFF


@pytest.mark.parametrize("convention", ATTRIBUTES)
@pytest.mark.parametrize(("name", "result"), [("int8_t", -6), ("uint16_t", 65530), ("long", -6)])
def test_results_of_every_size_come_back(zx, convention, name, result):
    function = f"not_{convention}_{name}"
    assert zx.call_c(function, 5, takes=name, returns=name, convention=convention) == result


def test_plain_arguments_are_ints(zx):
    assert zx.call_c("subtract", 2, 5) == zx.call_c("_subtract", -1, 2) == -3
    assert zx.call_c("is_odd", 3, returns="bool") is True
    assert zx.call_c("halve", 2.5, returns="float") == 1.25
    assert zx.call_c("alternate", 3, 1, 20, 300, takes="int, ...") == 281


def test_names_and_bytes_are_passed_as_pointers(zx):
    assert zx.call_c("add_to", "total", 7, returns="void") is None
    assert zx.memory[zx.symbols["_total"]] == 7
    assert zx.call_c("apply", "subtract", 10) == 9
    buffer = bytearray(b"......")
    zx.call_c("shout", buffer, b"hello", takes="char *, const char *", returns="void")
    assert buffer == b"HELLO."


def test_small_c_pushes_from_the_left_and_counts_the_words():
    zx = zxemu.Machine("48k")
    zx.memory[0x8000:0x8007] = bytes.fromhex("C1 D1 D5 C5 19 84 C9")  # HL += top word; A += H
    assert zx.call_c(0x8000, 1, 20, 300, convention="fastcall") == 320
    assert zx.call_c(0x8000, 1, 2, -3, takes="int, ...", convention="smallc", hl=4) == 1
    assert zx.cpu.a == 3


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((70000,), {}, r"Argument 1 \(int\) must be -32768 to 65535"),
        ((1, 256), {"takes": "int, char"}, r"Argument 2 \(char\)"),
        ((1,), {"takes": "int, int"}, "needs 2 arguments, not 1"),
        ((1,), {"takes": "long long"}, "no C type"),
        ((b"a",), {"takes": "char"}, "must be a pointer"),
        ((1e39,), {}, "a number that fits"),
        ((), {"returns": "struct s"}, "no C type"),
        ((), {"convention": "pascal"}, "sdcccall1"),
    ],
)
def test_bad_arguments_are_refused_before_anything_runs(arguments, options, message):
    zx = zxemu.Machine("48k")
    with pytest.raises(zxemu.UsageError, match=message):
        zx.call_c(0x8000, *arguments, **options)
    assert zx.tstates == 0
