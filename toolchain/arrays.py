"""Machine code for `core/machine.py`: arrays, memory, errors and the clock."""

import operator
import typing
from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import builtin_registry
from numba.core.typing import signature
from numba.extending import typeof_impl

from tdg_runtime.core import machine
from toolchain import emit
from toolchain.kinds import ADDRESS, INT, OWNER, ArrayKind, HostPointer, kind_of


def _array(context: Any, builder: Any, kind: Any, data: Any, shape: Sequence[Any]) -> Any:
    return cgutils.make_anonymous_struct(builder, [data, *shape], context.get_value_type(kind))


def _parts(builder: Any, kind: Any, array: Any) -> list[Any]:
    """An array's address, followed by the length of each dimension."""
    return [builder.extract_value(array, i) for i in range(kind.depth + 1)]


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    data, _, *inner = _parts(builder, kind, array)
    item = context.get_data_type(kind.item)
    offset = reduce(partial(builder.mul, flags=["nsw"]), inner, index)
    typed = builder.gep(builder.bitcast(data, item.as_pointer()), [offset], inbounds=True)
    return builder.bitcast(typed, ADDRESS)


def checked_address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    emit.check(builder, lambda: builder.icmp_unsigned("<", index, builder.extract_value(array, 1)))
    return _address(context, builder, kind, array, index)


def _get(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    kind = sig.args[0]
    address = checked_address(context, builder, kind, *args)
    if kind.depth == 1:
        return emit.load(context, builder, address, kind.item, str(kind.item))
    return _array(context, builder, kind.element, address, _parts(builder, kind, args[0])[2:])


def _set(context: Any, builder: Any, sig: Any, args: Any) -> None:
    kind = sig.args[0]
    address = checked_address(context, builder, kind, *args[:2])
    emit.store(context, builder, address, kind.item, str(kind.item), args[2])


def _slice(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    kind, bounds = sig.args[0], context.make_helper(builder, sig.args[1], args[1])
    _, length, *inner = _parts(builder, kind, args[0])
    start, stop = bounds.start, bounds.stop
    stop = builder.select(builder.icmp_signed("==", stop, INT(2**63 - 1)), length, stop)
    emit.check(builder, lambda: builder.icmp_unsigned("<=", start, stop))
    emit.check(builder, lambda: builder.icmp_unsigned("<=", stop, length))
    data = _address(context, builder, kind, args[0], start)
    return _array(context, builder, kind, data, [builder.sub(stop, start), *inner])


def _new(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    kind, (owner, _, *shape) = sig.return_type, args
    size = INT(context.get_abi_sizeof(context.get_data_type(kind.item)))
    data = emit.allocate(builder, owner, reduce(builder.mul, shape, size))
    return _array(context, builder, kind, data, shape)


def _type_new(owner: Any, alias: Any, *shape: Any) -> Any:
    if alias.instance_type.depth != len(shape):
        return None
    return signature(alias.instance_type, OWNER, alias, *[types.int64] * len(shape))


def _block(builder: Any, sig: Any, args: Any) -> Any:
    """The address of the last argument, which is an object or an array."""
    return builder.extract_value(args[-1], 0) if isinstance(sig.args[-1], ArrayKind) else args[-1]


def _in_glue(function: Any, result: Any) -> None:
    """Compile calls of `function` into calls of `tdg_glue_<its name>` in glue.c."""

    def generate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        name = f"tdg_glue_{function.__name__}"
        outcome = emit.call(builder, name, INT, *args[:-1], _block(builder, sig, args))
        return (
            context.get_dummy_value()
            if result == types.none
            else builder.trunc(outcome, ir.IntType(1))
        )

    emit.define(function, lambda *args: signature(result, *args), generate)


def _viewer(function: Any, item: Any, depth: int) -> None:
    emit.define(
        function,
        lambda *_: signature(ArrayKind(item, depth), HostPointer(item), *[types.int64] * depth),
        lambda context, builder, sig, args: _array(
            context, builder, sig.return_type, args[0], args[1:]
        ),
    )


def _require(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    emit.fail_unless(builder, *args)
    return context.get_dummy_value()


def _present(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    emit.fail_unless(builder, cgutils.is_not_null(builder, args[0]), args[1])
    return args[0]


def _saturate(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    """Convert a float to an int with clamping. LLVM's plain cast is undefined for NaN and huge numbers."""
    name = f"llvm.fptosi.sat.i{target.bitwidth}.f{source.bitwidth}"
    return emit.call(builder, name, context.get_value_type(target), value)


def install() -> None:
    typeof_impl.register(typing._GenericAlias)(lambda alias, _: types.TypeRef(kind_of(alias)))  # type: ignore[attr-defined]
    index = types.int64
    emit.extend(
        operator.getitem,
        (ArrayKind, types.Integer),
        lambda a, _: signature(a.element, a, index),
        _get,
    )
    emit.extend(
        operator.getitem,
        (ArrayKind, types.SliceType),
        lambda a, part: signature(a, a, part),
        _slice,
    )
    emit.extend(
        operator.setitem,
        (ArrayKind, types.Integer, types.Any),
        lambda a, *_: signature(types.none, a, index, a.item) if a.depth == 1 else None,
        _set,
    )
    emit.extend(
        len,
        (ArrayKind,),
        lambda a: signature(index, a),
        lambda _, b, __, args: b.extract_value(args[0], 1),
    )
    emit.define(
        machine.width,
        lambda a: signature(index, a),
        lambda _, b, __, args: b.extract_value(args[0], 2),
    )
    emit.define(machine.new, _type_new, _new)
    emit.define(
        machine.slots,
        lambda _, cls, __: signature(ArrayKind(kind_of(cls.typing_key), 1), OWNER, cls, index),
        _new,
    )
    _in_glue(machine.release, types.none)
    _in_glue(machine.adopt, types.none)
    _in_glue(machine.release_piece, types.boolean)
    _viewer(machine.view, types.float64, 1)
    _viewer(machine.view_rows, types.float64, 2)
    _viewer(machine.view_ints, types.int64, 1)
    _viewer(machine.view_bytes, types.uint8, 1)
    emit.define(machine.present, lambda thing, _: signature(thing, thing, index), _present)
    emit.define(machine.require, lambda *_: signature(types.none, types.boolean, index), _require)
    emit.define(
        machine.read_clock,
        lambda _: signature(types.float64, index),
        lambda _, builder, __, args: emit.call(
            builder, "tdg_glue_read_clock", ir.DoubleType(), *args
        ),
    )
    builtin_registry.casts[:] = [
        (_saturate if kinds == (types.Float, types.Integer) else cast, kinds)
        for cast, kinds in builtin_registry.casts
    ]
