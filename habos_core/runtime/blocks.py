"""Blocks of eight words or floats for kernels. LLVM maps them to the CPU's widest registers.

Words have &, | and ^; floats have +, - and *.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic, models, overload, register_model

LANES = 8
BLOCK_BITS = 64 * LANES


class BlockType(types.Type):
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"habos_block({element})")


@register_model(BlockType)
class BlockModel(models.PrimitiveModel):
    def __init__(self, manager: Any, block: BlockType) -> None:
        element = manager.lookup(block.element).get_value_type()
        super().__init__(manager, block, ir.VectorType(element, LANES))


def zero_blocks(rows: int, blocks: int, dtype: type = np.uint64) -> np.ndarray:
    """Rows that start on a cache line, so that no block straddles two."""
    count = rows * blocks * LANES
    memory: np.ndarray = np.zeros(count + LANES, dtype)
    skip = -memory.ctypes.data // 8 % LANES
    return memory[skip : skip + count].reshape(rows, blocks * LANES)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    vector = context.get_value_type(BlockType(signature.args[0].dtype))
    return builder.bitcast(builder.gep(data, [args[1]]), vector.as_pointer())


@intrinsic
def load(_context: Any, array: Any, _offset: Any) -> Any:
    """The offset counts elements from the start of a contiguous array, whatever its shape."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=8)

    return BlockType(array.dtype)(array, types.int64), emit


@intrinsic
def store(_context: Any, array: Any, _offset: Any, block: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=8)

    return types.void(array, types.int64, block), emit


@intrinsic
def any_bit(_context: Any, block: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        lanes = builder.icmp_unsigned("!=", args[0], args[0].type(None))
        mask = ir.IntType(LANES)
        return builder.icmp_unsigned("!=", builder.bitcast(lanes, mask), mask(0))

    return types.boolean(block), emit


@intrinsic
def maximum(_context: Any, block: Any, _other: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args), *args)

    return block(block, block), emit


def _define(operation: Any, instruction: str) -> None:
    @intrinsic
    def apply(_context: Any, block: Any, _other: Any) -> Any:
        return block(block, block), lambda _c, out, _s, args: getattr(out, instruction)(*args)

    @overload(operation)
    def for_blocks(x: Any, y: Any) -> Any:
        def implementation(x: Any, y: Any) -> Any:
            return apply(x, y)

        return implementation if isinstance(x, BlockType) and x == y else None


_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.xor, "xor")
_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
