"""Hands a pack to the core, an example at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.core import interface as tdg
from tdg_runtime.core.training.ways import count_ways
from tdg_runtime.errors import InputError, PackError
from tdg_runtime.native import check, core, pointer
from tdg_runtime.packs.examples import Example
from tdg_runtime.packs.options import Options
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.packs.settings import BETAS

_PLAIN = Options()


def dimensions_of(pack: GesturePack) -> int:
    """The pack's number of coordinates. Raises if the pack is empty or too large to learn."""
    if not isinstance(pack, GesturePack):
        raise InputError(
            f"Expected a GesturePack, not {type(pack).__name__}. To read a file, call "
            "GesturePack.load."
        )
    if not pack or pack.dimensions is None:
        raise PackError("The pack has no gestures. Call pack.add(name, points) first.")
    templates = 0
    for name in pack:
        examples, flags = pack.examples(name), _flags(pack.options(name))
        several = sum(len(each.strokes) > 1 for each in examples) if flags else 0
        templates += several * count_ways(flags, True) + (len(examples) - several) * count_ways(
            flags, False
        )
    if templates > tdg.MOST_TEMPLATES:
        raise PackError(
            f"With their options, the examples can be performed in over {tdg.MOST_TEMPLATES:,} ways. "
            "Keep fewer of those that may be turned or begun anywhere."
        )
    return pack.dimensions


def upload(handle: Any, pack: GesturePack) -> Iterator[bool]:
    """Yields after each example, and at the end has the core swap the pack in."""
    check(core.begin_pack(handle, BETAS[pack.strictness]))
    for name in pack:
        check(core.add_gesture(handle, c_text(name), _flags(pack.options(name))))
        for example in pack.examples(name):
            check(core.add_example(handle, *example_arguments(example)))
            yield True
    for movement in pack.ordinary:
        check(core.add_ordinary(handle, *example_arguments(movement)[:3]))
        yield True
    check(core.swap(handle))


def c_text(name: str) -> bytes:
    return name.encode() + b"\0"


def drawing_arguments(strokes: Sequence[Floats]) -> tuple[Any, int, Any, int]:
    """Strokes as the core's arguments: points, their count, stroke breaks, and their count."""
    if len(strokes) == 1:
        return pointer(np.ascontiguousarray(strokes[0])), len(strokes[0]), None, 0
    stops = np.cumsum([0, *map(len, strokes)], dtype=np.int64)
    points = np.ascontiguousarray(np.concatenate(strokes)) if strokes else np.empty(0)
    return pointer(points), int(stops[-1]), pointer(stops[1:-1]), len(stops[1:-1])


def example_arguments(example: Example) -> tuple[Any, ...]:
    """As `drawing_arguments`, with the times after the points."""
    points, *rest = drawing_arguments(example.strokes)
    return points, pointer(np.concatenate(example.times)) if example.times else None, *rest


def _flags(options: Options) -> int:
    if options == _PLAIN:
        return 0
    chosen = [name.upper() for name, on in asdict(options).items() if on]
    return sum(
        getattr(tdg, f"OPTION_{name}") for name in chosen + ["NOT_HELD"] * (options.held is False)
    )
