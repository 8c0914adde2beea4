"""The numba type for each annotation that the core may use."""

import types as python_types
from functools import cache
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

from llvmlite import ir
from numba import types
from numba.core.typeconv import Conversion
from numba.extending import models, register_model

from tdg_runtime.core import machine
from tdg_runtime.core.lanes import WIDTH, Lanes, Operand

ADDRESS = ir.PointerType(ir.IntType(8))
INT = ir.IntType(64)
VECTOR = ir.VectorType(ir.FloatType(), WIDTH)


class Address(types.Type):  # type: ignore[misc]
    """A pointer, which is null for `None`."""

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if other == types.none else None

    def unify(self, context: Any, other: Any) -> Any:
        return self if other == types.none else None


class Instance(Address):
    def __init__(self, cls: type) -> None:
        self.cls = cls
        super().__init__(f"{cls.__module__}.{cls.__name__}")


class HostPointer(Address):
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"Pointer[{item}]")


class ArrayKind(types.Type):  # type: ignore[misc]
    """A pointer and a length for each of its `depth` dimensions."""

    def __init__(self, item: Any, depth: int) -> None:
        self.item, self.depth = item, depth
        super().__init__(f"Array{depth}[{item}]")

    @property
    def element(self) -> Any:
        """What indexing gives."""
        return self.item if self.depth == 1 else ArrayKind(self.item, self.depth - 1)


class LanesKind(types.Type):  # type: ignore[misc]
    pass


LANES = LanesKind("Lanes")
OWNER = Instance(object)

for _kind in (Instance, HostPointer):
    register_model(_kind)(lambda manager, kind: models.PrimitiveModel(manager, kind, ADDRESS))
register_model(LanesKind)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))
register_model(ArrayKind)(
    lambda manager, kind: models.PrimitiveModel(
        manager, kind, ir.LiteralStructType([ADDRESS, *[INT] * kind.depth])
    )
)

_PLAIN: dict[object, Any] = {
    int: types.int64,
    float: types.float64,
    bool: types.boolean,
    type(None): types.none,
    machine.Single: types.float32,
    machine.Byte: types.uint8,
    Lanes: LANES,
    Operand: LANES,
}


def kind_of(annotation: Any) -> Any:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation in _PLAIN:
        return _PLAIN[annotation]
    if origin is Annotated:
        return kind_of(arguments[0])
    if origin is machine.Array:
        item = kind_of(arguments[0])
        nested = isinstance(item, ArrayKind)
        return ArrayKind(item.item, item.depth + 1) if nested else ArrayKind(item, 1)
    if origin is machine.Pointer:
        return HostPointer(kind_of(arguments[0]))
    if origin is tuple:
        return types.BaseTuple.from_types([kind_of(each) for each in arguments])
    if origin in (Union, python_types.UnionType) and arguments[1:] == (type(None),):
        if isinstance(kind := kind_of(arguments[0]), Address):
            return kind
    elif isinstance(annotation, type) and issubclass(annotation, tuple):
        return types.BaseTuple.from_types(list(fields_of(annotation).values()), annotation)
    elif isinstance(annotation, type):
        return Instance(annotation)
    raise TypeError(f"The core cannot be compiled with the type {annotation}.")


def hints_of(thing: Any) -> dict[str, Any]:
    return get_type_hints(thing, include_extras=True)


@cache
def fields_of(cls: type) -> dict[str, Any]:
    return {name: kind_of(each) for name, each in hints_of(cls).items()}
