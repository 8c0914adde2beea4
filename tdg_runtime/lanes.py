"""`Lanes`: a number for each of 16 templates, so that one instruction serves them all.

A kernel does arithmetic on `Lanes` as it would on a float, and LLVM maps that to whatever vector
unit the processor has. Left to itself, LLVM vectorises few of the loops in dynamic programming.
The lane operations work only inside kernels; wherever they take `Lanes`, a plain number will do.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from tdg_runtime.arrays import Singles
from tdg_runtime.jobs import breathe

WIDTH = 16
FAR = 1e30  # a cost that never wins; unlike infinity, it can be subtracted from itself


class Lanes(Protocol):
    def __add__(self, other: "Operand", /) -> "Lanes": ...
    def __sub__(self, other: "Operand", /) -> "Lanes": ...
    def __mul__(self, other: "Operand", /) -> "Lanes": ...
    def __truediv__(self, other: "Operand", /) -> "Lanes": ...


Operand = Lanes | float


def blocks_for(templates: int) -> int:
    return -(-templates // WIDTH)


def allocate(*shape: int) -> Singles:
    """Zeros of shape (*shape, WIDTH), with each row of lanes on one cache line."""
    size = math.prod(shape) * WIDTH
    memory = np.empty(size + WIDTH, np.float32)
    for start in range(0, len(memory), 16384):  # written now, so that no frame faults pages in
        breathe()
        memory[start : start + 16384] = 0
    skip = -memory.ctypes.data // memory.itemsize % WIDTH
    return memory[skip : skip + size].reshape(*shape, WIDTH)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_LANES = _LanesType("Lanes")
register_model(_LanesType)(_LanesModel)


def _as_vector(context: Any, builder: Any, value: Any, numba_type: Any) -> Any:
    if numba_type == _LANES:
        return value
    number = context.cast(builder, value, numba_type, types.float32)
    first = builder.insert_element(_VECTOR(ir.Undefined), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))


def _operation(emit: Callable[..., Any], result: Any = _LANES) -> Any:
    """Make a kernel-only function from `emit(builder, *vectors)`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        operands = zip(cgutils.unpack_tuple(builder, args[0]), signature.args[0], strict=True)
        return emit(builder, *(_as_vector(context, builder, *operand) for operand in operands))

    return intrinsic(lambda _, *args: (result(types.StarArgTuple.from_types(args)), generate))


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array_type, index_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, args[0])
    index = [
        context.cast(builder, value, numba_type, types.intp)
        for value, numba_type in zip(
            cgutils.unpack_tuple(builder, args[1]), index_type, strict=True
        )
    ]
    index.append(context.get_constant(types.intp, 0))
    first = cgutils.get_item_pointer(context, builder, array_type, array, index)
    return builder.bitcast(first, _VECTOR.as_pointer())


def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(_address(context, builder, signature, args), align=4, typ=_VECTOR)


def _store(context: Any, builder: Any, signature: Any, args: Any) -> None:
    vector = _as_vector(context, builder, args[2], signature.args[2])
    builder.store(vector, _address(context, builder, signature, args), align=4)


def _call(builder: Any, name: str, result: Any, vector: Any) -> Any:
    kind = ir.FunctionType(result, [_VECTOR])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f32")
    return builder.call(function, [vector], fastmath=["nnan", "nsz"])  # no lane is ever NaN


def _if_less(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


def _define(operators: tuple[Any, Any], instruction: str) -> None:
    apply = _operation(lambda llvm, a, b: getattr(llvm, instruction)(a, b, flags=["contract"]))
    for each in operators:
        overload(each)(lambda a, b: (lambda a, b: apply(a, b)) if a == _LANES else None)


_define((operator.add, operator.iadd), "fadd")
_define((operator.sub, operator.isub), "fsub")
_define((operator.mul, operator.imul), "fmul")
_define((operator.truediv, operator.itruediv), "fdiv")

# `load(array, (i, j))` reads `array[i, j, :]`, and `store` writes it.
load: Callable[[Singles, tuple[int, ...]], Lanes] = intrinsic(
    lambda _, array, index: (_LANES(array, index), _load)
)
store: Callable[[Singles, tuple[int, ...], Operand], None] = intrinsic(
    lambda _, array, index, value: (types.void(array, index, value), _store)
)
splat: Callable[[float], Lanes] = _operation(lambda llvm, a: a)
if_less: Callable[[Operand, Operand, Operand, Operand], Lanes] = _operation(_if_less)
minimum: Callable[[Operand, Operand], Lanes] = _operation(
    lambda llvm, a, b: _if_less(llvm, a, b, a, b)
)
maximum: Callable[[Operand, Operand], Lanes] = _operation(
    lambda llvm, a, b: _if_less(llvm, a, b, b, a)
)
sqrt: Callable[[Lanes], Lanes] = _operation(lambda llvm, a: _call(llvm, "sqrt", _VECTOR, a))
smallest: Callable[[Lanes], float] = _operation(
    lambda llvm, a: _call(llvm, "vector.reduce.fmin", ir.FloatType(), a), types.float32
)
