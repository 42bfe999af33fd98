"""Loading object code."""

import subprocess
import sys

# LLVM may turn any loop into such a call, depending on its version and on the CPU.
SCRIPT = """
import ctypes
import llvmlite.binding as llvm
from zxemu.core.build.host import object_code_of, target_machine
from zxemu.core.build.native import Library

module = llvm.parse_assembly('''
    declare ptr @memset(ptr, i32, i64)
    define i32 @zxemu_fill(ptr %result, ptr %error, ptr %bytes) {
        call ptr @memset(ptr %bytes, i32 65, i64 3)
        ret i32 0
    }''')
library = Library(object_code_of(module, target_machine()))
text = ctypes.create_string_buffer(b"....")
library.entry("fill")(text)
print(text.value.decode())
"""


def test_code_with_no_data_of_its_own_can_call_the_c_library():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert (done.stdout.strip(), done.returncode) == ("AAA.", 0), done.stderr
