"""Machine code for the core's functions and classes.

Every call is typed from the callee's annotations and linked by its name. So each function is
compiled once, on its own, and in any order. An object is a pointer to a struct of its fields.
"""

import inspect
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import (
    lower_builtin,
    lower_cast,
    lower_getattr_generic,
    lower_setattr_generic,
)
from numba.core.typing import signature
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr

from tdg_runtime.core import machine
from toolchain import emit
from toolchain.kinds import ADDRESS, INT, OWNER, Address, Instance, fields_of, hints_of, kind_of

Function = Callable[..., Any]
_CLASSES: dict[Function, type] = {}
"""The class of each method."""


def symbol_of(function: Function) -> str:
    return f"{function.__module__}.{function.__qualname__}"


def signature_of(function: Function) -> Any:
    hints = {"self": _CLASSES.get(function)} | hints_of(function)
    parameters = inspect.signature(function).parameters
    return signature(kind_of(hints["return"]), *(kind_of(hints[name]) for name in parameters))


def methods_of(cls: type) -> list[Function]:
    members = (getattr(each, "fget", each) for each in vars(cls).values())
    return [each for each in members if inspect.isfunction(each)]


def declare_function(function: Function) -> None:
    emit.define(
        function,
        lambda *args, **keywords: _typed_call(function, args, keywords, bound=False),
        lambda context, builder, sig, args: _call(context, builder, function, args),
    )


def declare_class(cls: type) -> None:
    for method in methods_of(cls):
        _CLASSES[method] = cls
        lower_builtin(method, types.VarArg(types.Any))(
            lambda context, builder, sig, args, method=method: _call(context, builder, method, args)
        )

    def typer(*args: Any, **keywords: Any) -> Any:
        call = _typed_call(vars(cls)["__init__"], args, keywords, bound=True)
        return call.replace(return_type=Instance(cls))

    emit.define(cls, typer, _construct)


def _typed_call(function: Function, args: Any, keywords: Any, bound: bool) -> Any:
    """The numba signature of a call. If `bound`, the arguments leave out `self`."""
    declared, python = signature_of(function), inspect.signature(function)
    python = python.replace(parameters=list(python.parameters.values())[bound:])
    python.bind(*args, **keywords)
    return signature(declared.return_type, *declared.args[bound:]).replace(pysig=python)


def _call_status(context: Any, builder: Any, function: Function, args: Any) -> Any:
    declared = signature_of(function)
    kind = context.call_conv.get_function_type(declared.return_type, declared.args)
    callee = cgutils.get_or_insert_function(builder.module, kind, symbol_of(function))
    return context.call_conv.call_function(
        builder, callee, declared.return_type, declared.args, args
    )


def _call(context: Any, builder: Any, function: Function, args: Any) -> Any:
    status, result = _call_status(context, builder, function, args)
    with builder.if_then(status.is_error, likely=False):
        builder.ret(status.code)
    return result


def _layout(context: Any, cls: type) -> Any:
    return ir.LiteralStructType([context.get_data_type(each) for each in fields_of(cls).values()])


def _field(context: Any, builder: Any, cls: type, instance: Any, name: str) -> tuple[Any, Any, str]:
    """A field's address, its type, and an alias region of its own (see `emit._tag`)."""
    emit.check(builder, lambda: cgutils.is_not_null(builder, instance))
    struct = builder.bitcast(instance, _layout(context, cls).as_pointer())
    address = cgutils.gep_inbounds(builder, struct, 0, list(fields_of(cls)).index(name))
    return address, fields_of(cls)[name], f"{cls.__name__}.{name}"


def _construct(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    """The first argument is the owner. If `__init__` fails, what it had made is released."""
    cls = sig.return_type.cls
    instance = emit.allocate(builder, args[0], INT(context.get_abi_sizeof(_layout(context, cls))))
    for name, kind in fields_of(cls).items():
        if default := getattr(cls, name, None):  # the rest start as zeros
            field = _field(context, builder, cls, instance, name)
            emit.store(
                context, builder, *field, context.get_constant_generic(builder, kind, default)
            )
    status, _ = _call_status(context, builder, cls.__init__, [instance, *args])
    with builder.if_then(status.is_error, likely=False):
        emit.call(builder, "tdg_glue_release", INT, instance)
        builder.ret(status.code)
    return instance


def _duplicate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    size = INT(context.get_abi_sizeof(_layout(context, sig.return_type.cls)))
    copy = emit.allocate(builder, args[0], size)
    cgutils.raw_memcpy(builder, copy, args[1], size, 1)
    return copy


class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = Instance

    def generic_resolve(self, kind: Instance, name: str) -> Any:
        if name in fields_of(kind.cls):
            return fields_of(kind.cls)[name]
        member = vars(kind.cls).get(name)
        if isinstance(member, property) and member.fget:
            return signature_of(member.fget).return_type
        if not inspect.isfunction(member):
            return None

        def generic(self: Any, args: Any, keywords: Any) -> Any:
            call = _typed_call(member, args, keywords, bound=True)
            return call.replace(recvr=kind)

        template = type("Method", (AbstractTemplate,), {"key": member, "generic": generic})
        return types.BoundFunction(template, kind)


def _get(context: Any, builder: Any, kind: Instance, instance: Any, name: str) -> Any:
    if name in fields_of(kind.cls):
        return emit.load(context, builder, *_field(context, builder, kind.cls, instance, name))
    return _call(context, builder, vars(kind.cls)[name].fget, [instance])


def _set(context: Any, builder: Any, sig: Any, args: Any, name: str) -> None:
    address, kind, region = _field(context, builder, sig.args[0].cls, args[0], name)
    value = context.cast(builder, args[1], sig.args[1], kind)
    emit.store(context, builder, address, kind, region, value)


def _to_owner(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    if target != OWNER:
        # Any object may be passed as an `Owner`. No other cast between classes is allowed.
        raise TypeError(f"A {source} is no {target}.")
    return value


def _convert_fields(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    """For a named tuple that was made with, say, an int where it declares a float."""
    if source.instance_class is not target.instance_class:
        raise TypeError(f"A {source} is no {target}.")
    fields = zip(cgutils.unpack_tuple(builder, value, len(source)), source, target, strict=True)
    return context.make_tuple(builder, target, [context.cast(builder, *each) for each in fields])


def _same(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    other = ADDRESS(None) if sig.args[1] == types.none else args[1]
    return builder.icmp_unsigned("==", args[0], other)


def install() -> None:
    # By default numba unifies `None` and an object as an Optional. The core needs a nullable pointer.
    types.NoneType.unify = lambda _, context, other: other if isinstance(other, Address) else None
    infer_getattr(_Attributes)
    lower_getattr_generic(Instance)(_get)
    lower_setattr_generic(Instance)(_set)
    lower_cast(types.NoneType, Address)(lambda *_: ADDRESS(None))
    lower_cast(Instance, Instance)(_to_owner)
    lower_cast(types.BaseNamedTuple, types.BaseNamedTuple)(_convert_fields)
    lower_builtin(operator.is_, Address, Address)(_same)
    lower_builtin(operator.is_, Address, types.NoneType)(_same)
    emit.define(machine.duplicate, lambda _, record: signature(record, OWNER, record), _duplicate)
