"""Everything that this package raises on purpose."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class TDGError(Exception):
    """The base class of our errors. The message names the cause."""


class InputError(TDGError, ValueError):
    """An argument that cannot be used, such as points of the wrong shape."""


class PackError(TDGError, ValueError):
    """A pack that cannot be used, or an example that it cannot take."""


class FileError(TDGError):
    """A file that cannot be read or written. The message starts with its path."""


def unknown(kind: str, name: object, choices: Iterable[str]) -> str:
    """Say that `name` is not one of `choices`, and suggest what was meant."""
    known = list(choices)
    close = get_close_matches(str(name), known, n=1)
    hint = f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(known)}."
    return f"There is no {kind} {name!r}. {hint}" if known else f"There is no {kind} {name!r}."


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Turn a failed import into advice on what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise TDGError(
            f"This needs {error.name}, from the optional {extra!r} extra. In tdg-runtime's folder, "
            f'run: pip install ".[{extra}]"'
        ) from None
