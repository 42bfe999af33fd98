"""The few things that plain Python cannot say to LLVM. They change speed, and never a result."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, type_callable

from zxemu.core.build import jit

NO_OPCODE = 256
COPIED: set[Callable[..., Any]] = set()  # into every block of a threaded loop

_WORD = ir.IntType(64)


@type_callable(jit.rarely)  # type: ignore[untyped-decorator]
def _type_rarely(_typing_context: Any) -> Any:
    return lambda condition: types.boolean


@lower_builtin(jit.rarely, types.Any)  # type: ignore[untyped-decorator]
def _lower_rarely(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """With the hint, the usual path takes no jump."""
    bit = context.is_true(builder, signature.args[0], arguments[0])
    kind = ir.FunctionType(bit.type, [bit.type, bit.type])
    expect = builder.module.declare_intrinsic("llvm.expect", [bit.type], kind)
    return builder.call(expect, [bit, bit.type(0)])


@type_callable(jit.call_handler)  # type: ignore[untyped-decorator]
def _type_call_handler(_typing_context: Any) -> Any:
    return lambda address, z, state_address, port, value: types.int64


@lower_builtin(jit.call_handler, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
def _lower_call_handler(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """numba's convention puts places for the result and for an exception first."""
    address, record, *numbers = (
        context.cast(builder, value, kind, types.int64) if kind in types.integer_domain else value
        for value, kind in zip(arguments, signature.args, strict=True)
    )
    result = cgutils.alloca_once(builder, _WORD)
    passed = [result, result.type(None), record, *numbers]
    kind = ir.FunctionType(ir.IntType(32), [value.type for value in passed])
    builder.call(builder.inttoptr(address, kind.as_pointer()), passed)
    return builder.load(result)


def _call(context: Any, builder: Any, function: Any, record_type: Any, *arguments: Any) -> Any:
    """Call a compiled function with a record and any number of integers."""
    kind = context.typing_context.resolve_value_type(function)
    argument_types = (record_type, *(types.int64 for _ in arguments[1:]))
    signature = kind.get_call_type(context.typing_context, argument_types, {})
    return context.get_function(kind, signature)(builder, arguments)


def threaded_loop(
    next_opcode: Any, is_usual: Any, usual_opcode: Any, execute: Any, hot_fields: tuple[str, ...]
) -> Callable[[Any], None]:
    """Build `while (op := next_opcode(z)) != NO_OPCODE: execute(z, op)` as threaded code.

    Each opcode gets a block that calls `execute` with a constant, which LLVM folds to that one
    instruction. If `is_usual`, the block goes on with its own copy of `usual_opcode`, a short form
    of `next_opcode`, and jumps through a table of the blocks. The record's `hot_fields` go from
    block to block in host registers.
    """
    COPIED.update((is_usual, usual_opcode, execute))

    def loop(_typing_context: Any, record_type: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            (record,) = arguments
            offsets = map(record_type.offset, hot_fields)
            fields = [cgutils.get_record_member(builder, record, at, _WORD) for at in offsets]
            blocks = [builder.append_basic_block(f"op{op:02x}") for op in range(NO_OPCODE + 1)]
            dispatch = builder.append_basic_block("dispatch")
            with builder.goto_block(dispatch):
                opcode, *hot_values = carried = [builder.phi(_WORD) for _ in range(1 + len(fields))]
                _jump_through_table(builder, opcode, blocks)

            def go_on_with(get_opcode: Any) -> None:
                fetched = _call(context, builder, get_opcode, record_type, record)
                latest = [_in_register(builder, builder.load(field)) for field in fields]
                for phi, value in zip(carried, [fetched, *latest], strict=True):
                    phi.add_incoming(value, builder.block)
                builder.branch(dispatch)

            builder.branch(unusual := builder.append_basic_block("unusual"))
            builder.position_at_end(unusual)
            go_on_with(next_opcode)
            for op, block in enumerate(blocks):
                builder.position_at_end(block)
                for field, value in zip(fields, hot_values, strict=True):
                    builder.store(value, field)  # it changes nothing, but spares LLVM the load
                if op != NO_OPCODE:
                    _call(context, builder, execute, record_type, record, _WORD(op))
                    usual = builder.append_basic_block(f"after{op:02x}")
                    holds = _call(context, builder, is_usual, record_type, record)
                    builder.cbranch(holds, usual, unusual).set_weights([100, 1])
                    builder.position_at_end(usual)
                    go_on_with(usual_opcode)
            return context.get_dummy_value()

        return types.none(record_type), generate

    return cast(Callable[[Any], None], intrinsic(loop))


def _in_register(builder: Any, value: Any) -> Any:
    """The same value. Without this, LLVM merges the blocks' loads into one after their stores."""
    nothing = ir.InlineAsm(ir.FunctionType(_WORD, [_WORD]), "", "=r,0")
    return builder.call(nothing, [value], attrs=("readnone", "nounwind"))


def _jump_through_table(builder: Any, index: Any, blocks: list[Any]) -> None:
    addresses = [ir.BlockAddress(builder.function, block) for block in blocks]
    table_type = ir.ArrayType(addresses[0].type, len(blocks))
    table = ir.GlobalVariable(builder.module, table_type, "opcode_blocks")
    table.initializer = ir.Constant(table_type, addresses)
    table.global_constant, table.linkage = True, "internal"
    jump = builder.branch_indirect(builder.load(builder.gep(table, [index.type(0), index])))
    for block in blocks:
        jump.add_destination(block)
