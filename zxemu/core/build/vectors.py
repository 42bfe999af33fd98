"""A short loop as the host's vector instructions. LLVM would unroll it into scalar ones."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


def scaled_adder(length: int) -> Callable[[Any, int, Any, int, int], None]:
    """Build `sums[at : at + length] += factor * terms[start : start + length]`.

    The arrays are of signed integers, and `sums` has the wider.
    """

    def add(_typing_context: Any, sums: Any, at: Any, terms: Any, start: Any, factor: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            def vector_at(kind: Any, array: Any, index: Any) -> Any:
                first = builder.gep(context.make_array(kind)(context, builder, array).data, [index])
                vector = ir.VectorType(ir.IntType(kind.dtype.bitwidth), length)
                return builder.bitcast(first, vector.as_pointer())

            target = vector_at(sums, *arguments[:2])
            earlier = builder.load(target, align=1)
            widened = builder.sext(
                builder.load(vector_at(terms, *arguments[2:4]), align=1), earlier.type
            )
            scalar, factors = builder.trunc(arguments[4], earlier.type.element), earlier.type(None)
            for lane in range(length):
                factors = builder.insert_element(factors, scalar, ir.IntType(32)(lane))
            builder.store(builder.add(earlier, builder.mul(widened, factors)), target, align=1)
            return context.get_dummy_value()

        return types.none(sums, types.int64, terms, types.int64, types.int64), generate

    return cast(Callable[[Any, int, Any, int, int], None], intrinsic(add))
