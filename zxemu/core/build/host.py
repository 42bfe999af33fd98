"""The CPU that code is made for: this computer's, or the baseline that all of its kind can run."""

import sys
from typing import Any

import llvmlite.binding as llvm

LLVM_VERSION: int = llvm.llvm_version_info[0]


def _cpu(is_baseline: bool) -> tuple[str, str, str]:
    """Its triple, name and features."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple = llvm.get_process_triple()
    if is_baseline:
        return triple, "x86-64" if triple.startswith("x86_64") else "generic", ""
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot tell on every system
        features = ""
    return triple, llvm.get_host_cpu_name(), features


def host_name(is_baseline: bool = False) -> str:
    """All that compiled code depends on, besides its source."""
    if is_baseline:  # the rest of a triple varies with the system's version and LLVM's packager
        return repr((llvm.get_process_triple().partition("-")[0], sys.platform))
    return repr((_cpu(is_baseline), llvm.llvm_version_info))


def target_machine(effort: int = 3, is_baseline: bool = False) -> Any:
    triple, cpu, features = _cpu(is_baseline)
    if sys.platform == "win32":  # LLVM's loader for COFF aborts on an address just before a table
        triple += "-elf"
    return llvm.Target.from_triple(triple).create_target_machine(
        cpu, features, opt=effort, reloc="pic", codemodel="small", jit=True
    )


def object_code_of(module: Any, machine: Any) -> bytes:
    # llvmlite's loader links calls to the C library, such as memset, through a table for which it
    # reserves no room. With some writable data there is a page to spare; with none, it aborts.
    padding = llvm.parse_assembly("@zxemu_padding = global i64 1")
    padding.triple, padding.data_layout = module.triple, module.data_layout
    module.link_in(padding)
    return bytes(machine.emit_object(module))
