"""A named set of gesture examples."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from tdg_runtime.arrays import Floats
from tdg_runtime.core.interface import (
    MOST_DIMENSIONS,
    MOST_EXAMPLES,
    MOST_ORDINARY,
    MOST_POINTS,
    SHORTEST,
)
from tdg_runtime.errors import FileError, PackError, TDGError, unknown
from tdg_runtime.formats.files import read_bytes
from tdg_runtime.jobs import breathe, wait_for
from tdg_runtime.packs import pack_file
from tdg_runtime.packs.builtin import BUILTIN, OPTIONS
from tdg_runtime.packs.devices import DEVICES, active_span, device_of, unflipped
from tdg_runtime.packs.examples import Example, Points, as_example
from tdg_runtime.packs.merging import merged
from tdg_runtime.packs.options import Options, Use
from tdg_runtime.packs.settings import BETAS, Strictness
from tdg_runtime.packs.sharing import SeenFiles

YAxis = Literal["down", "up"]

LONGEST_NAME = 200


class NoMovement(PackError):
    pass


class GesturePack:
    """The raw examples of each gesture. `Recognizer` and `Runtime` learn from them.

    Args:
        device: pointer, controller, rotation, skeleton, hand, inertial or generic. It picks defaults.
        y_axis: Which way the second coordinate grows. Unless given, "down" for a pointer, as on a
            screen, and "up" for the rest.
    """

    def __init__(self, device: str = "pointer", *, y_axis: YAxis | None = None) -> None:
        if not isinstance(device, str) or device not in DEVICES:
            raise PackError(unknown("device", device, DEVICES))
        if y_axis not in (None, "down", "up"):
            raise PackError(unknown("y_axis", y_axis, ("down", "up")))
        self._device = device
        self._y_axis: YAxis = y_axis or ("down" if device == "pointer" else "up")
        self._gestures: dict[str, list[Example]] = {}
        self._options: dict[str, Options] = {}
        self._ordinary: list[Example] = []
        self._strictness: Strictness = "normal"
        self._use: Use = "either"
        self._count = 0
        self._files = SeenFiles()
        """Shared with copies, so that saving an earlier copy undoes what a later one saved."""

    @property
    def device(self) -> str:
        return self._device

    @property
    def y_axis(self) -> YAxis:
        return self._y_axis

    @property
    def strictness(self) -> Strictness:
        """From "very strict", through "strict", "normal" and "forgiving", to "very forgiving"."""
        return self._strictness

    @strictness.setter
    def strictness(self, level: Strictness) -> None:
        if level not in tuple(BETAS):
            raise PackError(unknown("strictness", level, BETAS))
        self._strictness = level

    @property
    def use(self) -> Use:
        """How it is played: "button", "no button" or "either". It affects only the checks."""
        return self._use

    @use.setter
    def use(self, use: Use) -> None:
        if use not in get_args(Use):
            raise PackError(unknown("use", use, get_args(Use)))
        self._use = use

    @property
    def ordinary(self) -> tuple[Example, ...]:
        """Recorded movement that holds no gesture."""
        return tuple(self._ordinary)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._gestures)

    @property
    def dimensions(self) -> int | None:
        """The number of coordinates in a point, which the first example sets."""
        groups = chain(self._gestures.values(), [self._ordinary])
        return next((examples[0].strokes[0].shape[1] for examples in groups if examples), None)

    @property
    def example_count(self) -> int:
        return self._count

    def __len__(self) -> int:
        return len(self._gestures)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name in self._gestures

    def __repr__(self) -> str:
        return f"<GesturePack {self._device}: {len(self)} gestures, {self._count} examples>"

    def examples(self, name: str) -> tuple[Example, ...]:
        if name not in self._gestures:
            raise PackError(unknown("gesture", name, self._gestures))
        return tuple(self._gestures[name])

    def options(self, name: str) -> Options:
        self.examples(name)
        return self._options.get(name, Options())

    def set_options(self, name: str, **changes: Any) -> None:
        """Change fields of a gesture's `Options`, as in `set_options("circle", any_start=True)`."""
        known = asdict(self.options(name))
        for option, value in changes.items():
            if option not in known:
                raise PackError(unknown("option", option, known))
            if not (isinstance(value, bool) or (value is None and option == "held")):
                raise PackError(f"{option} must be True or False, not {value!r}.")
        options, dimensions = Options(**known | changes), self.dimensions or 0
        device = device_of(self._device, dimensions)
        if options.held and not device.has_joints:
            raise PackError("Only the joints of a hand or a skeleton can hold a pose.")
        if (options.any_rotation or options.either_hand) and not device.can_turn:
            raise PackError(
                f"A {self._device} of {dimensions} coordinates cannot be turned or mirrored."
            )
        self._options[name] = options

    def add(
        self, name: str, points: Points, *, times: ArrayLike | None = None, trim: bool = False
    ) -> None:
        """Add an example: (n, m) points, or a list of such strokes, with their `times` in seconds.

        Samples that hold NaN or infinity are left out, and with `trim` so is idling at either end.
        """
        _check_name(name)
        if self._count >= MOST_EXAMPLES:
            raise PackError(f"A pack holds at most {MOST_EXAMPLES:,} examples.")
        breathe()
        example = as_example(points, times)
        self._check(example, f"This example of {name!r}")
        if trim and len(example.strokes) == 1:
            span = active_span(self._device, example.points)
            example = as_example(example.points[span], example.times and example.times[0][span])
        self.add_checked(name, example)

    def add_checked(self, name: str, example: Example) -> None:
        """A much faster `add` without validation, for an example that is known to be valid."""
        self._gestures.setdefault(name, []).append(example)
        self._count += 1

    def add_ordinary(self, points: Points, *, times: ArrayLike | None = None) -> None:
        """Add movement that holds no gesture.

        A `Runtime` learns not to fire on similar movement.
        """
        example = as_example(points, times)
        self._check(example, "This ordinary movement")
        if sum(len(each.points) for each in (example, *self._ordinary)) > MOST_ORDINARY:
            raise PackError(f"A pack holds at most {MOST_ORDINARY:,} points of ordinary movement.")
        self._ordinary.append(example)

    def clear_ordinary(self) -> None:
        self._ordinary.clear()

    def rename(self, name: str, new_name: str) -> None:
        self.examples(name)
        _check_name(new_name)
        if new_name != name and new_name in self._gestures:
            raise PackError(f"There is already a gesture called {new_name!r}.")
        self._options[new_name] = self._options.pop(name, Options())
        self._gestures = {
            new_name if each == name else each: examples
            for each, examples in self._gestures.items()
        }

    def remove(self, name: str, example: int | None = None) -> None:
        """Remove a gesture, or its example at one index. A gesture goes with its last example."""
        count = len(self.examples(name))
        if example is not None and not -count <= example < count:
            raise PackError(f"{name!r} has {count} examples, so there is none at index {example}.")
        if example is None or count == 1:
            self._count -= len(self._gestures.pop(name))
            self._options.pop(name, None)
        else:
            del self._gestures[name][example]
            self._count -= 1

    def copy(self) -> "GesturePack":
        return self.with_y_axis(self._y_axis)

    def merge(self, other: "GesturePack") -> None:
        """Add all of another pack's examples, options and ordinary movement."""
        self._add_contents(other._contents(), flip=other._y_axis != self._y_axis)

    def with_y_axis(self, y_axis: YAxis) -> "GesturePack":
        """A copy for input whose second coordinate grows the given way."""
        pack = GesturePack(self._device, y_axis=y_axis)
        pack._strictness, pack._use, pack._files = self._strictness, self._use, self._files
        if pack.y_axis == self._y_axis:
            pack._gestures = {name: examples.copy() for name, examples in self._gestures.items()}
            pack._options = self._options.copy()
            pack._ordinary, pack._count = self._ordinary.copy(), self._count
        else:
            pack.merge(self)
        return pack

    def with_examples(self, examples: Iterable[tuple[str, Example]]) -> "GesturePack":
        """A copy with these (name, example) pairs in place of its own. Options are kept."""
        pack, own = self.copy(), {(name, each) for name in self for each in self._gestures[name]}
        pack._gestures, pack._count = {}, 0
        for name, example in examples:
            if (name, example) in own and pack._count < MOST_EXAMPLES:  # already validated
                pack.add_checked(name, example)
            else:
                pack.add(name, example.strokes, times=example.times)
        pack._options = {
            name: each for name, each in self._options.items() if name in pack._gestures
        }
        return pack

    def with_changes(self, before: "GesturePack", after: "GesturePack") -> "GesturePack":
        """A copy with the changes that turn `before` into `after`, as an editor's undo needs."""
        pack = merged(before, after, self)
        pack._files = self._files
        return pack

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the pack as YAML or, to a `.json` file, as JSON. If that fails, an earlier file stays whole.

        If the pack came from this file, or was saved to it before, the changes that other programs
        have made to the file since then are kept.
        """
        self._files.save(self._snapshot(), Path(path))

    def sync(self, path: str | os.PathLike[str]) -> "GesturePack":
        """As `save`, and return the pack that the file then holds, with other programs' changes."""
        own = self._snapshot()
        pack, data = self._files.save(own, Path(path))
        return self if pack is own else pack._remembering_file(Path(path), data, pack)

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], default: "GesturePack | None" = None
    ) -> "GesturePack":
        """If there is no such file yet, returns a copy of `default` that can be saved there."""
        path = Path(path)
        if default is not None and not path.exists():
            return default.copy()._remembering_file(
                path, None, cls(default.device, y_axis=default.y_axis)
            )
        pack = cls._parse(path, data := read_bytes(path))
        return pack._remembering_file(path, data, pack)

    @classmethod
    def builtin(cls, name: str) -> "GesturePack":
        """A ready-made pointer pack, such as "shapes" or "swipes"."""
        if name not in BUILTIN:
            raise PackError(unknown("built-in pack", name, BUILTIN))
        pack = cls("pointer")
        for gesture, curves in BUILTIN[name]().items():
            for points in curves:
                pack.add(gesture, points)
            pack.set_options(gesture, **OPTIONS.get(name, {}).get(gesture, {}))
        return pack

    @classmethod
    def find(cls, pack: "GesturePack | str | os.PathLike[str]") -> "GesturePack":
        """Whichever `pack` is: a pack, the name of a built-in one, or the path of a file."""
        if isinstance(pack, GesturePack):
            return pack
        return cls.builtin(pack) if isinstance(pack, str) and pack in BUILTIN else cls.load(pack)

    @classmethod
    def _parse(cls, path: Path, data: bytes) -> "GesturePack":
        contents = pack_file.parse(path, data)
        try:
            pack = cls(contents.device, y_axis=contents.y_axis)
            pack.strictness, pack.use = contents.strictness, contents.use
            pack._add_contents(contents)
        except TDGError as error:
            raise FileError(f"{path}: {error}") from None
        return pack

    def _remembering_file(
        self, path: Path, data: bytes | None, held: "GesturePack"
    ) -> "GesturePack":
        """Forget other files, and remember that `path` holds the pack `held` as the bytes `data`."""
        self._files = SeenFiles()
        self._files.note(path, held._snapshot(), data)
        return self

    def _snapshot(self) -> "GesturePack":
        pack = self.copy()
        pack._files = SeenFiles()
        return pack

    def as_file(self, path: Path) -> bytes:
        """What `save` writes to a new file of that name."""
        return wait_for(partial(b"".join, list(pack_file.render(self._contents(), path))))

    def _contents(self) -> pack_file.Contents:
        gestures = {name: self.examples(name) for name in self}
        options = {name: each for name, each in self._options.items() if each != Options()}
        return pack_file.Contents(
            self._device,
            self._y_axis,
            self._strictness,
            gestures,
            options,
            self.ordinary,
            self._use,
        )

    def _add_contents(self, contents: pack_file.Contents, flip: bool = False) -> None:
        def strokes(example: Example) -> Points:
            return [_flipped(stroke) for stroke in example.strokes] if flip else example.strokes

        for name, examples in contents.gestures.items():
            for example in examples:
                self.add(name, strokes(example), times=example.times)
        for name, options in contents.options.items():
            self.set_options(name, **asdict(options))
        for example in contents.ordinary:
            self.add_ordinary(strokes(example), times=example.times)

    def _check(self, example: Example, subject: str) -> None:
        if not example.strokes:
            raise NoMovement(f"{subject} has no movement: it has no usable points.")
        count, dimensions = example.points.shape
        if count > MOST_POINTS or dimensions > MOST_DIMENSIONS:
            raise PackError(
                f"{subject} has {count:,} points of {dimensions:,} coordinates. "
                f"The limit is {MOST_POINTS:,} points of {MOST_DIMENSIONS}."
            )
        if dimensions != (self.dimensions or dimensions):
            raise PackError(
                f"{subject} has {dimensions} coordinates a point, but the pack has "
                f"{self.dimensions}."
            )
        if self._device == "rotation" and dimensions % 4:
            raise PackError(
                f"{subject} has {dimensions} coordinates a point, but a {self._device} takes them "
                "in groups of 4."
            )
        length = np.linalg.norm(
            np.diff(unflipped(self._device, example.points), axis=0), axis=1
        ).sum()
        # A still example is valid for joints, where it is a pose.
        if length <= SHORTEST and not device_of(self._device, dimensions).has_joints:
            raise NoMovement(f"{subject} has no movement.")


def _check_name(name: str) -> None:
    if not (
        isinstance(name, str)
        and name.strip()
        and len(name) <= LONGEST_NAME
        and not any(ord(letter) < 0x20 or 0xD800 <= ord(letter) <= 0xDFFF for letter in name)
    ):
        raise PackError(
            f"A gesture's name must be one line of text, of 1 to {LONGEST_NAME} characters, "
            f"not {name!r}."
        )


def _flipped(points: Floats) -> Floats:
    if points.shape[1] not in (2, 3):
        raise PackError(f"Only points of 2 or 3 coordinates can be flipped, not {points.shape[1]}.")
    return np.asarray(points * [1, -1, 1][: points.shape[1]])
