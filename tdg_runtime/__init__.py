"""Show it a gesture once or twice, and it finds that gesture inside your game loop."""

from importlib import import_module
from typing import TYPE_CHECKING

from tdg_runtime.errors import FileError, InputError, PackError, TDGError

if TYPE_CHECKING:
    from tdg_runtime.filtering.steadier import Steadier as Steadier
    from tdg_runtime.matching.prefixes import Progress as Progress
    from tdg_runtime.options import Options as Options
    from tdg_runtime.pack import GesturePack as GesturePack
    from tdg_runtime.recognizer import Match as Match
    from tdg_runtime.recognizer import Recognizer as Recognizer
    from tdg_runtime.runtime import Runtime as Runtime
    from tdg_runtime.runtime import Stats as Stats
    from tdg_runtime.settings import Settings as Settings
    from tdg_runtime.settings import Strictness as Strictness
    from tdg_runtime.spotting.gesture import Gesture as Gesture
    from tdg_runtime.strokes import Example as Example

# Imported on first use, so that `tdg --help` does not wait for numba.
_HOMES = {
    "Example": "strokes",
    "Gesture": "spotting.gesture",
    "GesturePack": "pack",
    "Match": "recognizer",
    "Options": "options",
    "Progress": "matching.prefixes",
    "Recognizer": "recognizer",
    "Runtime": "runtime",
    "Settings": "settings",
    "Stats": "runtime",
    "Steadier": "filtering.steadier",
    "Strictness": "settings",
}
__all__ = ["FileError", "InputError", "PackError", "TDGError"]
__all__ += _HOMES

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
