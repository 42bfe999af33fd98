"""Compiles a family of machines to object code. Run it with the arguments FAMILY BUILD OUT.

numba turns each function into unoptimised LLVM IR, and LLVM then optimises the whole program once,
for this host's CPU. That is faster than numba's own optimising of every function and then of each
caller again, and the result runs without numba.
"""

import gc
import inspect
import pkgutil
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import numba
from numba.extending import register_jitable

from zxemu.core.build import dispatch, jit, target
from zxemu.core.build.native import ENTRY_PREFIX, target_machine

# No reference counts, no exceptions and no Python wrappers: the code needs no runtime at all.
_OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "no_rewrites": True,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}


def _symbol_prefix(function: Callable[..., Any]) -> str:
    """How the function's mangled names begin."""
    parts = [*function.__module__.split("."), function.__name__]
    return "_ZN" + "".join(f"{len(part)}{part}" for part in parts) + "B"


def _parameter_types(function: Callable[..., Any]) -> list[Any]:
    return [parameter.annotation for parameter in inspect.signature(function).parameters.values()]


def _translate(entry: Callable[..., Any], name: str, kinds: list[Any]) -> Any:
    """An LLVM module with the entry, under its exported name, and all that it calls."""
    signature = tuple(
        numba.int64 if kind is int else numba.from_dtype(kind.dtype) for kind in kinds
    )
    dispatcher = numba.njit(signature, **_OPTIONS)(entry)
    # Inlining turns each `noalias` into metadata, which tells LLVM nothing here and slows it badly.
    module = llvm.parse_assembly(dispatcher.inspect_llvm(signature).replace(" noalias ", " "))
    for function in module.functions:
        if function.name.startswith(_symbol_prefix(entry)):
            function.name = ENTRY_PREFIX + name
    return module


def _optimise(module: Any, machine: Any) -> None:
    """In two rounds, so that the threaded loop's 256 copies are made of code already tidied."""
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.slp_vectorization = False  # it packs the Z80's registers into vectors, at a loss
    for variable in module.global_variables:
        if variable.linkage != llvm.Linkage.external:
            variable.linkage = "internal"

    _mark(module, jit.CALLED, "noinline")
    _mark(module, jit.INLINED - dispatch.COPIED, "alwaysinline")
    tidy = llvm.create_new_module_pass_manager()
    tidy.add_always_inliner_pass()
    tidy.add_sroa_pass()
    tidy.add_simplify_cfg_pass()
    tidy.add_global_dead_code_eliminate_pass()
    tidy.run(module, llvm.create_pass_builder(machine, options))

    _mark(module, dispatch.COPIED, "alwaysinline")
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)


def _mark(module: Any, functions: set[Callable[..., Any]], attribute: str) -> None:
    prefixes = tuple(map(_symbol_prefix, functions))
    for function in module.functions:
        if function.name.startswith(prefixes):
            function.linkage = "internal"
            function.add_function_attribute(attribute)


def compile_family(family: str, build: str) -> Any:
    """The optimised LLVM module. A process can call this once."""
    target.family, target.watched, target.knows_code = family, build == "watched", build == "step"
    target.hands_over = (family, build) == ("spectrum", "plain")
    system = import_module(f"zxemu.core.systems.{family}.entries")
    if target.knows_code:  # all of an instruction but its rare work must be there to fold away
        jit.INLINED |= jit.CALLED_BY_INTERPRETER
        jit.CALLED -= jit.CALLED_BY_INTERPRETER
    for package in () if build != "plain" else system.DEVICE_PACKAGES:
        for found in pkgutil.iter_modules(import_module(package).__path__):
            import_module(f"{package}.{found.name}")
    for function in jit.INLINED | jit.CALLED:
        register_jitable(**_OPTIONS)(function)

    entries = system.ENTRIES[build]
    modules = [_translate(entry, entry.__name__, _parameter_types(entry)) for entry in entries]
    # A handler asks only for a `Computer`, and is compiled for this family's.
    record = _parameter_types(entries[0])[0]
    for handler in () if build != "plain" else jit.HANDLERS:
        kinds = [record, *_parameter_types(handler)[1:]]
        modules.append(_translate(handler, jit.exported_name(handler), kinds))
    module, *others = modules
    for other in others:
        module.link_in(other)
    _optimise(module, target_machine())
    return module


def compile_build(family: str, build: str) -> bytes:
    """Object code; for the "step" build, LLVM's bitcode."""
    module = compile_family(family, build)
    return bytes(module.as_bitcode() if build == "step" else target_machine().emit_object(module))


if __name__ == "__main__":
    gc.disable()  # numba makes much garbage, and the process is short-lived
    Path(sys.argv[3]).write_bytes(compile_build(sys.argv[1], sys.argv[2]))
