"""A 512-bit value for kernels, with &, | and ^. LLVM maps it to the CPU's widest registers."""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic, models, overload, register_model

BLOCK_WORDS = 8
BLOCK_BITS = 64 * BLOCK_WORDS
_VECTOR = ir.VectorType(ir.IntType(64), BLOCK_WORDS)


class BlockType(types.Type):
    pass


_BLOCK = BlockType("habos_block")
register_model(BlockType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def zero_blocks(rows: int, blocks: int) -> np.ndarray:
    """Rows of words that start on a cache line, so that no block straddles two."""
    count = rows * blocks * BLOCK_WORDS
    memory = np.zeros(count + BLOCK_WORDS, np.uint64)
    skip = -memory.ctypes.data // 8 % BLOCK_WORDS
    return memory[skip : skip + count].reshape(rows, -1)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    words = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(words, [args[1]]), _VECTOR.as_pointer())


@intrinsic
def _load(_context: Any, words: Any, _offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=8)

    return _BLOCK(words, types.int64), emit


@intrinsic
def _store(_context: Any, words: Any, _offset: Any, _value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=8)

    return types.void(words, types.int64, _BLOCK), emit


@intrinsic
def _any_bit(_context: Any, _value: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        lanes = builder.icmp_unsigned("!=", args[0], _VECTOR(None))
        mask = ir.IntType(BLOCK_WORDS)
        return builder.icmp_unsigned("!=", builder.bitcast(lanes, mask), mask(0))

    return types.boolean(_BLOCK), emit


def _define(operation: Any, instruction: str) -> None:
    @intrinsic
    def apply(_context: Any, _x: Any, _y: Any) -> Any:
        return _BLOCK(_BLOCK, _BLOCK), lambda _c, ir, _s, args: getattr(ir, instruction)(*args)

    overload(operation)(lambda x, y: (lambda x, y: apply(x, y)) if x == y == _BLOCK else None)


_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.xor, "xor")

# `offset` counts words from the start of a contiguous array, whatever its shape.
load: Any = _load  # (words, offset) -> block
store: Any = _store  # (words, offset, block)
any_bit: Any = _any_bit  # (block) -> bool
