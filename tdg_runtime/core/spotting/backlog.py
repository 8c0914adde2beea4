"""A ring buffer of a stream's samples. Processed ones are kept too, for a new pack to go back over."""

from typing import NamedTuple

from tdg_runtime.core.geometry.space import Player
from tdg_runtime.core.geometry.vectors import copy
from tdg_runtime.core.machine import Array, Matrix, Owner, Vector, new, release, width

SAMPLE, BREAK, RESET = range(3)  # kinds of item: BREAK ends the path, RESET forgets the device too


class Item(NamedTuple):
    kind: int
    t: float
    moved: float
    duration: float
    """`moved` and `duration` are measured from the previous sample."""
    player: Player


Items = Array[Item]


class Backlog:
    """Positions only count up. Items from `read` to `written - 1` are still to be processed."""

    read: int = 0
    written: int = 0
    _kept_from: int = 0
    _items: Items
    _samples: Matrix

    def __init__(self, owner: Owner, dimensions: int) -> None:
        # A mouse may report a thousand times a second.
        capacity = 8192 if 0 < dimensions <= 3 else 1024
        self._items, self._samples = (
            new(self, Items, capacity),
            new(self, Matrix, capacity, dimensions),
        )

    @property
    def capacity(self) -> int:
        return len(self._items)

    @property
    def oldest(self) -> int:
        """The first position that has not been written over."""
        return max(self.written - len(self._items), self._kept_from)

    def item(self, position: int) -> Item:
        return self._items[position & (len(self._items) - 1)]

    def sample(self, position: int) -> Vector:
        return self._samples[position & (len(self._items) - 1)]

    def has_room(self, count: int) -> bool:
        return self.written + count - self.read <= len(self._items)

    def append(self, item: Item, sample: Vector) -> None:
        """There must be room. For a BREAK or a RESET, `sample` is empty."""
        self._items[self.written & (len(self._items) - 1)] = item
        copy(sample, self.sample(self.written))
        self.written += 1

    def grow(self) -> None:
        capacity = 2 * len(self._items)
        items, samples = (
            new(self, Items, capacity),
            new(self, Matrix, capacity, width(self._samples)),
        )
        for position in range(self.oldest, self.written):
            items[position & (capacity - 1)] = self.item(position)
            copy(self.sample(position), samples[position & (capacity - 1)])
        release(self._items)
        release(self._samples)
        self._kept_from, self._items, self._samples = self.oldest, items, samples
