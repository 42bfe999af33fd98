"""Loading object code. A fault aborts the process, so each case has its own."""

import subprocess
import sys

SCRIPT = """
import ctypes, sys
import llvmlite.binding as llvm
from zxemu.core.build.host import object_code_of, target_machine
from zxemu.core.build.native import Library

library = Library(object_code_of(llvm.parse_assembly(sys.argv[1]), target_machine()))
text = ctypes.create_string_buffer(b"....")
library.entry("fill")(text)
print(text.value.decode())
"""

# LLVM may turn any loop into such a call, depending on its version and on the CPU.
CALLS_MEMSET = """
declare ptr @memset(ptr, i32, i64)
define i32 @zxemu_fill(ptr %result, ptr %error, ptr %bytes) {
    call ptr @memset(ptr %bytes, i32 65, i64 3)
    ret i32 0
}"""

# It makes `table[index - 45]` into an address before the table, to which the index is added.
POINTS_BEFORE_A_TABLE = """
@table = internal constant [2 x i8] c"AB"
define i32 @zxemu_fill(ptr %result, ptr %error, ptr %bytes) {
    %dot = load i8, ptr %bytes
    store volatile ptr getelementptr (i8, ptr @table, i64 -45), ptr %result
    %base = load volatile ptr, ptr %result
    %place = getelementptr i8, ptr %base, i8 %dot
    %letter = load i8, ptr %place
    store i8 %letter, ptr %bytes
    ret i32 0
}"""


def filled_by(assembly):
    done = subprocess.run([sys.executable, "-c", SCRIPT, assembly], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_code_with_no_data_of_its_own_can_call_the_c_library():
    assert filled_by(CALLS_MEMSET) == "AAA."


def test_code_can_point_before_its_own_data():
    assert filled_by(POINTS_BEFORE_A_TABLE) == "B..."
