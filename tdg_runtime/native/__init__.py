"""Loads the compiled core, and gives each function of `core/api/` as an attribute of `core`.

`TDG_CORE` may name another build of the library, or be `python` to interpret the core instead,
which is a thousand times slower but works in a debugger.
"""

import ctypes
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from tdg_runtime.core import api
from tdg_runtime.core import interface as tdg
from tdg_runtime.core.machine import Refusal
from tdg_runtime.errors import InputError, PackError, TDGError

NAME = {"win32": "tdg.dll", "darwin": "libtdg.dylib"}.get(sys.platform, "libtdg.so")
CHOSEN = os.environ.get("TDG_CORE") or str(Path(__file__).with_name(NAME))
INTERPRETED = CHOSEN == "python"

_ERRORS: dict[int, tuple[type[TDGError], str]] = {
    tdg.ERROR_ARGUMENT: (InputError, "A number is out of its range."),
    tdg.ERROR_MEMORY: (
        TDGError,
        "There is not enough memory. Use a pack with fewer examples or options.",
    ),
    tdg.ERROR_LIMIT: (InputError, "That is more than the limits in the manual allow."),
    tdg.ERROR_ORDER: (InputError, "That needs a pack with gestures, and a stroke that has begun."),
    tdg.ERROR_NO_MOVEMENT: (PackError, "An example has no movement."),
    tdg.ERROR_CANNOT_TURN: (
        InputError,
        "This pack's points are not in a plane or in space, so they cannot be turned or mirrored.",
    ),
    tdg.ERROR_INTERNAL: (TDGError, "The core has met a fault of its own. Please report it."),
}


def check(result: Any) -> Any:
    """A call's result, unless that is an error code."""
    if isinstance(result, int) and result < 0:
        kind, message = _ERRORS[result]
        raise kind(message)
    return result


def pointer(array: Any) -> Any:
    """What to pass for a contiguous array. It keeps the array alive."""
    if INTERPRETED:
        return array
    if array.size and array.flags.writeable:  # a third of the cost of `array.ctypes`
        return ctypes.byref(ctypes.c_char.from_buffer(array))
    return array.ctypes


def unchecked(function: Any) -> Any:
    """The same function of `core`, for numbers that are already `c_int64` and `c_double`.

    It saves a third of a call's cost, which matters for those that are made for every sample.
    """
    if INTERPRETED:
        numbers = (ctypes.c_int64, ctypes.c_double)
        return lambda *given: function(*(x.value if isinstance(x, numbers) else x for x in given))
    bare = ctypes.cast(function, type(function))
    bare.restype = ctypes.c_int64
    return bare


def _interpret(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        with np.errstate(all="ignore"):
            result = function(*arguments)
    except Refusal as refusal:
        return refusal.args[0]
    return 0 if result is None else result


def _open(function: Callable[..., int], *arguments: Any) -> Any:
    """C gives a new object through one more parameter."""
    handle = ctypes.c_void_p()
    return function(*arguments, ctypes.byref(handle)) or handle


def _c_type(annotation: Any) -> Any:
    if isinstance(annotation, type) and issubclass(annotation, ctypes.Structure):
        return ctypes.POINTER(annotation)
    return {int: ctypes.c_int64, float: ctypes.c_double}.get(annotation, ctypes.c_void_p)


def _bind(library: ctypes.CDLL, declared: Callable[..., Any]) -> Callable[..., Any]:
    function, (*parameters, result) = (
        library[f"tdg_{declared.__name__}"],
        declared.__annotations__.values(),
    )
    makes_object = result not in (None, int)
    function.argtypes = [*map(_c_type, parameters), *[ctypes.c_void_p] * makes_object]
    function.restype = ctypes.c_int64
    return partial(_open, function) if makes_object else function


def _load() -> SimpleNamespace:
    if INTERPRETED:
        return SimpleNamespace(
            **{each.__name__: partial(_interpret, each) for each in api.ENTRY_POINTS}
        )
    try:
        # A PyDLL keeps the interpreter's lock, so two threads can never be in one session at once.
        library = ctypes.PyDLL(CHOSEN)
    except OSError as error:
        raise TDGError(
            f"Cannot load the compiled core: {error}. Install tdg-runtime again, or in a checkout "
            "run: python -m toolchain"
        ) from None
    return SimpleNamespace(**{each.__name__: _bind(library, each) for each in api.ENTRY_POINTS})


core = _load()
