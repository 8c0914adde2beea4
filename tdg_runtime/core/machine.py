"""Arrays, memory and errors, as the rest of the core sees them.

These bodies run when the core is interpreted, as in a debugger. `toolchain/` has the machine code
that takes their place in the library.
"""

import copy
import ctypes
import time
from collections.abc import Callable
from typing import Annotated, Any, Generic, TypeVar, cast, get_args, get_origin, overload

import numpy as np

from tdg_runtime.core.lanes import Lanes, splat

Item = TypeVar("Item")
Kind = TypeVar("Kind")

Owner = object
"""Any object of the core. Whatever it owns is released with it."""
Single = Annotated[float, "32 bits"]
Byte = Annotated[int, "8 bits"]


class Array(Generic[Item]):
    """Items of one kind, side by side. Indices are never negative, and a slice is a view."""

    def __len__(self) -> int:
        raise NotImplementedError

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> "Array[Item]": ...
    def __getitem__(self, index: int | slice) -> Any:
        raise NotImplementedError

    def __setitem__(self, index: int, value: Item) -> None:
        raise NotImplementedError


class Pointer(Generic[Item]):
    """A pointer to an array that the host owns. It has no length until `view` gives it one."""


Vector = Array[float]
Matrix = Array[Vector]
Cube = Array[Matrix]
Ints = Array[int]
Bytes = Array[Byte]
Singles = Array[Single]
SingleMatrix = Array[Singles]
SingleCube = Array[SingleMatrix]
LaneVector = Array[Lanes]
LaneMatrix = Array[LaneVector]
LaneCube = Array[LaneMatrix]

_DTYPES: dict[object, type] = {float: np.float64, int: np.int64, Single: np.float32, Byte: np.uint8}


class Refusal(Exception):
    """Ends the host's call with an error code."""


def require(condition: bool, code: int) -> None:
    if not condition:
        raise Refusal(code)


def present(thing: Item | None, code: int) -> Item:
    """Return `thing`, or end the host's call with `code` if it is `None`."""
    if thing is None:
        raise Refusal(code)
    return thing


def new(owner: Owner, kind: type[Kind], *shape: int) -> Kind:
    """An array of zeros, as in `new(self, Matrix, rows, columns)`."""
    item: object = kind
    while get_origin(item) is Array:
        (item,) = get_args(item)
    if item is Lanes:
        return cast(Kind, np.full(shape, splat(0.0), object))
    if isinstance(item, type) and issubclass(item, tuple):
        records = np.empty(shape, object)
        records.fill(cast(Any, item)(*[0] * len(item.__annotations__)))
        return cast(Kind, records)
    return cast(Kind, np.zeros(shape, _DTYPES[item]))


def slots(owner: Owner, kind: type[Item], count: int) -> Array[Item]:
    """An array of objects, each of which must be set before it is read."""
    return cast(Array[Item], np.full(count, None, object))


def duplicate(owner: Owner, record: Item) -> Item:
    """A copy of a struct that the host passed in, such as `Config`."""
    return copy.copy(record)


def release(block: object) -> None:
    """Free an object or a whole array, and all that it owns. Interpreted, Python does that."""


def release_piece(owner: Owner) -> bool:
    """Free one allocation that `owner` holds, to spread freeing over frames. True if none was left."""
    return True


def adopt(owner: Owner, block: object) -> None:
    """Give an object a new owner."""


def width(rows: Array[Array[Item]]) -> int:
    """The length of each row, even if there are no rows."""
    return int(cast(Any, rows).shape[1])


def view(pointer: Pointer[float] | None, count: int) -> Vector:
    return cast(Vector, _from_buffer(pointer, np.float64, count))


def view_rows(pointer: Pointer[float], rows: int, columns: int) -> Matrix:
    return cast(Matrix, _from_buffer(pointer, np.float64, rows * columns).reshape(rows, columns))


def view_ints(pointer: Pointer[int] | None, count: int) -> Ints:
    return cast(Ints, _from_buffer(pointer, np.int64, count))


def view_bytes(pointer: Pointer[Byte], count: int) -> Bytes:
    return cast(Bytes, _from_buffer(pointer, np.uint8, count))


def _from_buffer(pointer: Any, dtype: type, count: int) -> Any:
    return np.frombuffer(pointer, dtype, count) if count else np.empty(0, dtype)


def read_clock(address: int) -> float:
    """Seconds from the host's C clock function at `address`, or from the system's clock if that is 0."""
    return float(ctypes.CFUNCTYPE(ctypes.c_double)(address)() if address else time.perf_counter())


Function = TypeVar("Function", bound=Callable[..., object])


def inlined(function: Function) -> Function:
    """Compile a function into each of its callers, where their constants can simplify it."""
    function.inlined = True  # type: ignore[attr-defined]
    return function
