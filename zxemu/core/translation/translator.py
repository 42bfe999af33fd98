"""The process that translates one ROM into the cache. It is given the ROM on standard input."""

import gc
import os
import sys
from typing import Any

import llvmlite.binding as llvm

from zxemu.core.build import cache
from zxemu.core.build.host import object_code_of, target_machine
from zxemu.core.build.parts import STEP
from zxemu.core.build.workers import end_with_parent
from zxemu.core.systems.spectrum.state import ROM_BYTES, Spectrum
from zxemu.core.translation.blocks import STEP_SYMBOL, rom_as_llvm
from zxemu.core.translation.supply import translation_file
from zxemu.locks import taking_turns

_LOWEST_PRIORITY = 19


def translate(rom: bytes, is_baseline: bool) -> bytes:
    machine = target_machine(effort=2, is_baseline=is_baseline)
    module, blocks = (
        llvm.parse_bitcode(_step_bitcode(is_baseline)),
        llvm.parse_assembly(rom_as_llvm(rom, Spectrum)),
    )
    blocks.triple, blocks.data_layout = module.triple, module.data_layout
    module.link_in(blocks)
    step = module.get_function(STEP_SYMBOL)
    step.linkage = "internal"
    step.add_function_attribute("alwaysinline")
    _optimise(module, machine)
    return object_code_of(module, machine)


def _step_bitcode(is_baseline: bool) -> bytes:
    """It depends on no ROM. It is compiled here, so that there is no further process to end."""
    file = STEP.file(is_baseline)
    with taking_turns(file):
        if not (bitcode := cache.read_kept(file) or cache.read_kept(STEP.file(is_baseline=True))):
            from zxemu.core.build.compiler import compile_build

            cache.keep(file, bitcode := compile_build(*STEP, is_baseline))
    return bitcode


def _optimise(module: Any, machine: Any) -> None:
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    options.slp_vectorization = options.loop_vectorization = options.loop_unrolling = False
    # First, so that the generic `step` is gone before anything spends time on it.
    inliner = llvm.create_new_module_pass_manager()
    inliner.add_always_inliner_pass()
    inliner.add_global_dead_code_eliminate_pass()
    inliner.run(module, llvm.create_pass_builder(machine, options))
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)


def _main() -> None:
    rom = sys.stdin.buffer.read(ROM_BYTES)
    end_with_parent()
    if "--unhurried" in sys.argv and sys.platform != "win32":
        os.nice(_LOWEST_PRIORITY)
    is_baseline = "--baseline" in sys.argv
    file = translation_file(rom, is_baseline)
    with taking_turns(file):  # of several processes that want it, one translates
        if not cache.read_cached(file):
            cache.keep(file, translate(rom, is_baseline))


if __name__ == "__main__":
    gc.disable()
    _main()
    os._exit(0)
