"""Scans over a range of a table's columns, eight at a time. They can be called from compiled code only.

The compiler's own vector loops handle up to 31 leftover columns one by one, and most nodes of a tree are
smaller than that. These read a whole vector past the range's last column and mask it, so a table needs
`PADDING` spare columns. They are written in LLVM's portable vector types, and run on any processor.

Each range `start:end` must hold a column. After an edit here, touch `kernel.py`: numba renews a function's
cached code only when that function's own file changes.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

PADDING = _WIDTH = 8
_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, _WIDTH)
_ZEROS = _VECTOR(None)
_INDEX, _BITS = types.int64, types.uint64


@intrinsic
def differing_bits(_: Any, table: Any, line: Any, start: Any, end: Any) -> Any:
    """The bits in which `table[line, start:end]` are not all the same."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        array, line, start, end = arguments
        load = _loader(context, builder, table, array)
        leader = _spread(builder, builder.extract_element(load(line, start), _WORD(0)))
        return _reduce(builder, "or", start, end, lambda column: builder.xor(load(line, column), leader))

    return _BITS(table, _INDEX, _INDEX, _INDEX), emit


@intrinsic
def sum_having(_: Any, table: Any, line: Any, bit: Any, start: Any, end: Any) -> Any:
    """The sum of `table[0, start:end]` over the columns that have the `bit` in `line`."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        array, line, bit, start, end = arguments
        load = _loader(context, builder, table, array)

        def terms(column: Any) -> Any:
            return builder.select(_has(builder, load(line, column), bit), load(_WORD(0), column), _ZEROS)

        return _reduce(builder, "add", start, end, terms)

    return _BITS(table, _INDEX, _BITS, _INDEX, _INDEX), emit


@intrinsic
def mask_having(_: Any, table: Any, line: Any, bit: Any, start: Any, end: Any) -> Any:
    """Bit `i` says whether column `start + i` has the `bit` in `line`, for up to 64 columns.

    The bits beyond the range mean nothing.
    """

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        array, line, bit, start, end = arguments
        load, mask = _loader(context, builder, table, array), cgutils.alloca_once_value(builder, _WORD(0))
        with cgutils.for_range_slice(builder, start, end, _WORD(_WIDTH)) as (column, _):
            byte = builder.bitcast(_has(builder, load(line, column), bit), ir.IntType(_WIDTH))
            placed = builder.shl(builder.zext(byte, _WORD), builder.sub(column, start))
            builder.store(builder.or_(builder.load(mask), placed), mask)
        return builder.load(mask)

    return _BITS(table, _INDEX, _BITS, _INDEX, _INDEX), emit


@intrinsic
def lowest_bit(_: Any, mask: Any) -> Any:
    """The place of the lowest set bit, of which there must be one."""
    return _BITS(_BITS), lambda _, builder, __, arguments: builder.cttz(arguments[0], cgutils.true_bit)


def _loader(context: Any, builder: Any, table: Any, array: Any) -> Callable[[Any, Any], Any]:
    fields = context.make_array(table)(context, builder, array)

    def load(line: Any, column: Any) -> Any:
        pointer = cgutils.get_item_pointer(context, builder, table, fields, [line, column])
        return builder.load(builder.bitcast(pointer, _VECTOR.as_pointer()), align=8)

    return load


def _spread(builder: Any, word: Any) -> Any:
    first = builder.insert_element(_ZEROS, word, _WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), _WIDTH)(None))


def _has(builder: Any, words: Any, bit: Any) -> Any:
    return builder.icmp_unsigned("!=", builder.and_(words, _spread(builder, bit)), _ZEROS)


def _reduce(builder: Any, operation: str, start: Any, end: Any, terms: Callable[[Any], Any]) -> Any:
    """Combine by `add` or `or` the vectors that `terms` gives for every eighth column."""
    combine = {"add": builder.add, "or": builder.or_}[operation]
    last = builder.add(start, builder.and_(builder.add(end, builder.not_(start)), _WORD(-_WIDTH)))
    inside = builder.icmp_signed("<", _VECTOR(list(range(_WIDTH))), _spread(builder, builder.sub(end, last)))
    total = cgutils.alloca_once_value(builder, builder.select(inside, terms(last), _ZEROS))
    with cgutils.for_range_slice(builder, start, last, _WORD(_WIDTH)) as (column, _):
        builder.store(combine(builder.load(total), terms(column)), total)
    name = f"llvm.vector.reduce.{operation}.v{_WIDTH}i64"
    across = cgutils.get_or_insert_function(builder.module, ir.FunctionType(_WORD, [_VECTOR]), name)
    return builder.call(across, [builder.load(total)])
