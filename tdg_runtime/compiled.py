"""The one decorator that turns a function into a numba kernel."""

import zlib
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., object])

# numba's cache watches only a kernel's own file, and so misses edits to what the kernel calls.
_SOURCES = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
_EDITION = zlib.crc32(
    b"".join(source for source in _SOURCES if b"numba" in source or b"@kernel" in source)
)


_COMPILATIONS = 36  # about how many a first start makes


class _Counter(event.Listener):  # type: ignore[misc]
    def __init__(self, show: Callable[[float], object]) -> None:
        self._show, self._done = show, 0

    def on_start(self, _: object) -> None:
        self._show(min(self._done / _COMPILATIONS, 1))

    def on_end(self, _: object) -> None:
        self._done += 1


def compiling(show: Callable[[float], object]) -> AbstractContextManager[object]:
    """Within this, `show` gets a share from 0 to 1 as kernels compile, which only a first start does."""
    return cast(
        AbstractContextManager[object], event.install_listener("numba:compile", _Counter(show))
    )


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, and keep the result on disk where that is possible."""
    function.__qualname__ += f"_{_EDITION:x}"  # part of the cache file's name
    dispatcher = numba.njit(
        function,
        error_model="numpy",
        # Not fastmath=True, which assumes that nothing is NaN or infinite.
        fastmath={"contract", "reassoc", "nsz", "arcp"},
        no_cfunc_wrapper=True,
        _nrt=False,  # no kernel allocates, and counting references would cost more than some do
    )
    with suppress(RuntimeError):  # no folder is writable, so each start compiles
        dispatcher.enable_caching()
    return cast(Function, dispatcher)
