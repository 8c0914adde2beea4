"""The C interface. Each function checks its arguments, and leaves the rest to the stages.

`tdg.h` and the Python binding are both made from these signatures. In C each function returns
0 or a count if it succeeds, and a negative `ERROR_` code if it fails.
"""

from tdg_runtime.core.api import drawings, events, guesses, packs, samples, sessions, stages

SECTIONS = [sessions, packs, samples, events, guesses, drawings, stages]
ENTRY_POINTS = [
    each
    for section in SECTIONS
    for name, each in vars(section).items()
    if getattr(each, "__module__", None) == section.__name__ and not name.startswith("_")
]
