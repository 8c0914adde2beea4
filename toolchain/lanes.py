"""Machine code for `core/lanes.py`: each operation becomes an LLVM vector operation."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.imputils import lower_cast
from numba.core.typing import signature

from tdg_runtime.core import lanes
from tdg_runtime.core.lanes import WIDTH
from toolchain import emit
from toolchain.arrays import checked_address
from toolchain.kinds import INT, LANES, VECTOR, LanesKind

_SHUFFLE = ir.VectorType(ir.IntType(32), WIDTH)
_ARITHMETIC = {
    "fadd": (operator.add, operator.iadd),
    "fsub": (operator.sub, operator.isub),
    "fmul": (operator.mul, operator.imul),
    "fdiv": (operator.truediv, operator.itruediv),
}


def _splat(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    number = context.cast(builder, value, source, types.float32)
    first = builder.insert_element(VECTOR(ir.Undefined), number, INT(0))
    return builder.shuffle_vector(first, first, _SHUFFLE(None))


def _if_less(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


def _any_less(builder: Any, a: Any, b: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_ordered("<", a, b), ir.IntType(WIDTH))
    return builder.icmp_unsigned("!=", bits, bits.type(0))


def _smallest(builder: Any, vector: Any) -> Any:
    for step in (8, 4, 2, 1):
        other = builder.shuffle_vector(vector, vector, _SHUFFLE([i ^ step for i in range(WIDTH)]))
        vector = _if_less(builder, vector, other, vector, other)
    return builder.extract_element(vector, INT(0))


def _check_lane(builder: Any, lane: Any) -> None:
    emit.check(builder, lambda: builder.icmp_unsigned("<", lane, INT(WIDTH)))


def _get_lane(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    _check_lane(builder, args[1])
    return builder.extract_element(*args)


def _set_lane(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    array, index, lane, number = args
    _check_lane(builder, lane)
    first = checked_address(context, builder, sig.args[0], array, index)
    address = builder.gep(builder.bitcast(first, number.type.as_pointer()), [lane], inbounds=True)
    emit.store(context, builder, address, types.float32, str(LANES), number)
    return context.get_dummy_value()


def _operation(function: Any, generate: Callable[..., Any], result: Any = LANES) -> None:
    emit.define(
        function,
        lambda *args: signature(result, *[LANES] * len(args)),
        lambda context, builder, sig, args: generate(builder, *args),
    )


def _arithmetic(instruction: str) -> emit.Generate:
    return lambda _, builder, __, args: getattr(builder, instruction)(*args)


def install() -> None:
    lower_cast(types.Number, LanesKind)(_splat)
    for instruction, operators in _ARITHMETIC.items():
        for each in operators:
            typer = lambda *_: signature(LANES, LANES, LANES)  # noqa: E731
            emit.extend(each, (LanesKind, types.Any), typer, _arithmetic(instruction))
    emit.extend(
        operator.getitem,
        (LanesKind, types.Integer),
        lambda *_: signature(types.float32, LANES, types.int64),
        _get_lane,
    )
    emit.define(
        lanes.set_lane,
        lambda array, *_: signature(types.none, array, types.int64, types.int64, types.float32),
        _set_lane,
    )
    _operation(lanes.splat, lambda _, a: a)
    _operation(lanes.lane_numbers, lambda _: VECTOR(list(range(WIDTH))))
    _operation(lanes.if_less, _if_less)
    _operation(lanes.minimum, lambda builder, a, b: _if_less(builder, a, b, a, b))
    _operation(lanes.maximum, lambda builder, a, b: _if_less(builder, a, b, b, a))
    _operation(
        lanes.root, lambda builder, a: emit.call(builder, f"llvm.sqrt.v{WIDTH}f32", VECTOR, a)
    )
    _operation(lanes.any_less, _any_less, types.boolean)
    _operation(lanes.smallest, _smallest, types.float32)
