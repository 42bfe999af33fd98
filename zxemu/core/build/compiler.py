"""Compiles one part of a family's core. Run it with the arguments FAMILY BUILD OUT [--baseline].

numba turns each function into unoptimised LLVM IR, and LLVM then optimises the whole program once,
for one CPU. That is faster than numba's own optimising of every function and then of each caller
again, and the result runs without numba.
"""

import gc
import inspect
import os
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import numba
from numba.core import event
from numba.extending import register_jitable

from zxemu.core.build import dispatch, front_end, jit, sources, target
from zxemu.core.build.host import object_code_of, target_machine
from zxemu.core.build.native import ENTRY_PREFIX
from zxemu.core.build.workers import end_with_parent, tell_progress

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


def _translate(entry: Callable[..., Any], kinds: list[Any]) -> Any:
    signature = tuple(
        numba.int64 if kind is int else numba.from_dtype(kind.dtype) for kind in kinds
    )
    return numba.njit(signature, **_OPTIONS)(entry)


def _export(module: Any, names: dict[Callable[..., Any], str]) -> None:
    """Give the entries their names, and hide every other function."""
    prefixes = {_symbol_prefix(entry): name for entry, name in names.items()}
    for function in module.functions:
        if found := [name for start, name in prefixes.items() if function.name.startswith(start)]:
            function.name = ENTRY_PREFIX + found[0]
        elif not function.is_declaration:
            function.linkage = "internal"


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
            function.add_function_attribute(attribute)


def compile_family(family: str, build: str, machine: Any) -> Any:
    """The optimised LLVM module. A process can call this once."""
    target.family, target.watched, target.knows_code = family, build == "watched", build == "step"
    target.hands_over = (family, build) == ("spectrum", "plain")
    listing = "device_entries" if build == "devices" else "entries"
    entries = import_module(f"zxemu.core.systems.{family}.{listing}").ENTRIES[build]
    for name in sources.handler_modules(family) if build == "devices" else ():
        import_module(f"zxemu.core.{name}")
    for function in jit.INLINED | jit.CALLED:
        register_jitable(**_OPTIONS)(function)

    front_end.make_no_machine_code()
    names = {entry: entry.__name__ for entry in entries}
    translated = [_translate(entry, _parameter_types(entry)) for entry in entries]
    # A handler asks only for a `Computer`, and is compiled for this family's.
    record = _parameter_types(entries[0])[0]
    for handler in jit.HANDLERS if build == "devices" else ():
        names[handler] = jit.exported_name(handler)
        translated.append(_translate(handler, [record, *_parameter_types(handler)[1:]]))
    module = front_end.link(translated)
    _export(module, names)
    _optimise(module, machine)
    return module


def compile_build(family: str, build: str, is_baseline: bool) -> bytes:
    """Object code; for the "step" build, LLVM's bitcode."""
    machine = target_machine(is_baseline=is_baseline)
    module = compile_family(family, build, machine)
    return bytes(module.as_bitcode()) if build == "step" else object_code_of(module, machine)


class _Progress(event.Listener):  # type: ignore[misc]
    """Most of the time goes to numba, so the share of the marked functions that it has done."""

    def __init__(self) -> None:
        self._done: set[object] = set()

    def on_start(self, _event: Any) -> None:
        pass

    def on_end(self, compiled: Any) -> None:
        marked = jit.INLINED | jit.CALLED
        if (function := compiled.data["dispatcher"].py_func) in marked:
            self._done.add(function)
            tell_progress(len(self._done) / len(marked))


if __name__ == "__main__":
    gc.disable()  # numba makes much garbage, and the process is short-lived
    end_with_parent()
    event.register("numba:compile", _Progress())
    family, build, out = sys.argv[1:4]
    code = compile_build(family, build, "--baseline" in sys.argv)
    sources.check_are_sources(family, build, list(sys.modules))
    Path(out).write_bytes(code)
    os._exit(0)
