"""What the transition and graph parsers share: hashed words, weights, and how their kernels are compiled."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from lingblame.support.compiling import njit
from lingblame.support.files import hash_files

Singles = NDArray[np.float32]
Indices = NDArray[np.uint32]

BLOCK = 16

wide = cast(Callable[[Any], int], np.int64)
"""Make an argument a plain int64. numba would compile the callee anew for each literal and narrower type."""

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _source_digest() -> str:
    parsers = Path(__file__).parent.parent
    sources = (
        path for name in ("linear", "transition", "graph") for path in sorted(parsers.glob(f"{name}/*.py"))
    )
    return hash_files(sources, parsers)[:10]


_DIGEST = _source_digest()


def kernel(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Compile a function that allocates nothing, so that passing arrays costs no reference counting."""
    # numba's cache overlooks changes to callees in other files, but it is keyed on this name.
    function.__qualname__ += f"_{_DIGEST}"
    return njit(error_model="numpy", no_cfunc_wrapper=True, _nrt=False)(function)


@intrinsic
def add_block(_typing: Any, total: Any, at: Any, table: Any, start: Any) -> Any:
    """`total[at : at + BLOCK] += table[start : start + BLOCK]` on contiguous float32, as one vector addition.

    LLVM's own vector loops are made for long arrays, and leave most of a short row to scalar code.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = ir.VectorType(ir.FloatType(), BLOCK)
        target, source = (
            builder.bitcast(
                builder.gep(
                    context.make_array(signature.args[index])(context, builder, values[index]).data,
                    [values[index + 1]],
                ),
                vector.as_pointer(),
            )
            for index in (0, 2)
        )
        result = builder.fadd(builder.load(target, align=4), builder.load(source, align=4))
        builder.store(result, target, align=4)

    return types.void(total, types.int64, table, types.int64), generate


@intrinsic
def prefetch(_typing: Any, table: Any, index: Any) -> Any:
    """Start fetching `table[index]` into the processor's cache, without waiting for it."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, values[0]).data
        address = builder.bitcast(builder.gep(data, [values[1]]), ir.IntType(8).as_pointer())
        number = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        for_reading, keep_close, is_data = number(0), number(3), number(1)
        builder.call(function, [address, for_reading, keep_close, is_data])

    return types.void(table, types.int64), generate
