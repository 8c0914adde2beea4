"""Show it a gesture once or twice, and it finds that gesture inside your game loop."""

from importlib import import_module
from typing import TYPE_CHECKING

from tdg_runtime.errors import FileError, InputError, PackError, TDGError

if TYPE_CHECKING:
    from tdg_runtime.packs.examples import Example as Example
    from tdg_runtime.packs.options import Options as Options
    from tdg_runtime.packs.options import Use as Use
    from tdg_runtime.packs.pack import GesturePack as GesturePack
    from tdg_runtime.packs.settings import Settings as Settings
    from tdg_runtime.packs.settings import Strictness as Strictness
    from tdg_runtime.recognizer import Recognizer as Recognizer
    from tdg_runtime.runtime import Runtime as Runtime
    from tdg_runtime.session import Gesture as Gesture
    from tdg_runtime.session import Match as Match
    from tdg_runtime.session import Progress as Progress
    from tdg_runtime.session import Stats as Stats
    from tdg_runtime.session import Tap as Tap
    from tdg_runtime.steadier import Steadier as Steadier

# The module of each public name. They are imported on first use, so that `tdg --help` does not wait
# for numpy, and so that the package can be imported before its core has been built.
_MODULES = {
    "Example": "packs.examples",
    "Gesture": "session",
    "GesturePack": "packs.pack",
    "Match": "session",
    "Options": "packs.options",
    "Progress": "session",
    "Recognizer": "recognizer",
    "Runtime": "runtime",
    "Settings": "packs.settings",
    "Stats": "session",
    "Steadier": "steadier",
    "Strictness": "packs.settings",
    "Tap": "session",
    "Use": "packs.options",
}
__all__ = ["FileError", "InputError", "PackError", "TDGError"]
__all__ += _MODULES

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
