"""How functions are compiled, and the few things that plain Python cannot say to LLVM."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, register_jitable

_Function = TypeVar("_Function", bound=Callable[..., Any])

# No reference counts, no exceptions and no Python wrappers: the code needs no runtime at all.
OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "no_rewrites": True,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}

# What `compiler` tells LLVM about each function.
ATTRIBUTES: dict[Callable[..., Any], str] = {}


def compiled(function: _Function) -> _Function:
    """Compile a function that is called: a large one, or one on a rare path."""
    ATTRIBUTES[function] = "noinline"
    return cast(_Function, register_jitable(**OPTIONS)(function))


def inline(function: _Function) -> _Function:
    """Compile a function that is copied into its callers, where constants fold it away."""
    ATTRIBUTES[function] = "alwaysinline"
    return cast(_Function, register_jitable(**OPTIONS)(function))


# Array elements are widened on loading, since compiled uint8 arithmetic wraps to 2**64 - 1.
widen = cast(Callable[[Any], int], np.int64)

NO_OPCODE = 256


def threaded_loop(next_opcode: Any, execute: Any) -> Callable[[Any], None]:
    """Build `while (op := next_opcode(z)) != NO_OPCODE: execute(z, op)` as threaded code.

    Each opcode gets a block that calls `execute` with a constant, which LLVM folds to that one
    instruction. LLVM then copies the jump to the next block into each of them, so that the host
    predicts every jump separately.
    """

    def loop(typing_context: Any, record_type: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            def call(function: Any, *opcode: Any) -> Any:
                kind = typing_context.resolve_value_type(function)
                argument_types = (record_type, *(types.int64 for _ in opcode))
                signature = kind.get_call_type(typing_context, argument_types, {})
                return context.get_function(kind, signature)(builder, (*arguments, *opcode))

            blocks = [builder.append_basic_block(f"op{op:02x}") for op in range(NO_OPCODE + 1)]
            addresses = [ir.BlockAddress(builder.function, block) for block in blocks]
            table_type = ir.ArrayType(addresses[0].type, len(blocks))
            table = ir.GlobalVariable(builder.module, table_type, "opcode_blocks")
            table.initializer = ir.Constant(table_type, addresses)
            table.global_constant, table.linkage = True, "internal"

            dispatch = builder.append_basic_block("dispatch")
            with builder.goto_block(dispatch):
                opcode = builder.phi(ir.IntType(64))
                entry = builder.gep(table, [opcode.type(0), opcode])
                jump = builder.branch_indirect(builder.load(entry))
                for block in blocks:
                    jump.add_destination(block)

            for op, block in enumerate(blocks):
                opcode.add_incoming(call(next_opcode), builder.block)
                builder.branch(dispatch)
                builder.position_at_end(block)
                if op != NO_OPCODE:
                    call(execute, opcode.type(op))
            return context.get_dummy_value()

        return types.none(record_type), generate

    return cast(Callable[[Any], None], intrinsic(loop))
