"""The fingers, pointers and controllers that send samples to a session."""

import math
from typing import NamedTuple

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.geometry.frames import PLACE_AXES
from tdg_runtime.core.geometry.ink import Ink
from tdg_runtime.core.geometry.space import Player
from tdg_runtime.core.geometry.vectors import fill
from tdg_runtime.core.interface import Config
from tdg_runtime.core.machine import Array, Owner, Vector, new, require, slots
from tdg_runtime.core.session.clocks import ClockCheck
from tdg_runtime.core.spotting.intake import CLOCK_RESTART
from tdg_runtime.core.spotting.spotter import Spotter
from tdg_runtime.core.spotting.stream import Stream
from tdg_runtime.core.training.model import Model

STROKE_POINTS = 8192  # when a stroke reaches this many points, every other one is dropped


class Source:
    id: int = 0
    player: Player
    clock: ClockCheck
    stream: Stream
    successor: Spotter | None = None
    """The spotter that takes over when the next model is ready. That model owns it."""
    stroke: Ink
    drawing: bool = False
    """Whether a stroke is open."""
    surface: int = 0
    pressed: float = math.nan
    """The time of the open stroke's first frame. NaN before it; infinity after the long-press check."""
    held: bool = False
    """Whether the open stroke began with a long press."""
    spent: bool = False
    """Whether the open stroke has already been reported as part of a chord."""
    recorded: bool = False
    """Whether the open stroke began while the host wanted an example."""
    place: Vector
    """The sum of its relative motion."""
    carried: bool = False
    """Whether its samples are measured relative to the player's `body` and `facing`."""
    body: Vector
    facing: float = 0.0
    lag: float = 0.0
    """How far its own clock is behind the frames', or NaN right after a sample."""
    heard: float = math.nan
    """The time of the first frame after its last sample, or NaN before that frame."""

    def __init__(self, owner: Owner, config: Config, model: Model) -> None:
        self.player, self.clock = Player(0.0, False), ClockCheck(self)
        self.place, self.body = new(self, Vector, config.dimensions), new(self, Vector, PLACE_AXES)
        self.stream = Stream(self, config.dimensions if config.streams else 0)
        self.stroke = Ink(self, STROKE_POINTS if config.strokes else 0, config.dimensions)
        if config.streams and not model.empty:
            self.stream.start(Spotter(model, model.spotting))

    def draw(self, point: Vector, t: float) -> None:
        if self.stroke.count == STROKE_POINTS:
            self.stroke.halve()
        self.stroke.append(t, point)
        self.stroke.sink_latest(CLOCK_RESTART)

    def end(self) -> None:
        self.drawing, self.heard = False, -math.inf
        if self.stream.active:
            self.stream.intake.end()


class Orientation(NamedTuple):
    source: int
    player: Player


Orientations = Array[Orientation]


class Sources:
    """The first `count` of `all` are in use. The rest, up to `allocated`, are spare."""

    all: Array[Source]
    count: int = 0
    allocated: int = 0
    _config: Config
    _usual: Player
    _orientations: Orientations
    """Kept apart from the sources, so that an orientation survives when its source is retired."""
    _oriented: int = 0
    _latest: int = 0

    def __init__(self, owner: Owner, config: Config, usual: Player, model: Model) -> None:
        self._config, self._usual, self.all = config, usual, slots(self, Source, tdg.MOST_SOURCES)
        self._orientations = new(self, Orientations, tdg.MOST_SOURCES)
        for _ in range(config.sources):
            self._allocate(model)

    def find(self, id: int) -> Source | None:
        index = self._latest  # samples come in runs from one source, or from each in turn
        for _ in range(self.count):
            index = index if index < self.count else 0
            if self.all[index].id == id:
                self._latest = index
                return self.all[index]
            index += 1
        return None

    def open(self, id: int, model: Model) -> Source:
        """Find a source, or start a new one with this id."""
        source = self.find(id)
        if source is not None:
            return source
        require(self.count < tdg.MOST_SOURCES, tdg.ERROR_LIMIT)
        if self.count == self.allocated:
            self._allocate(model)
        source, self.count = self.all[self.count], self.count + 1
        source.id, source.player, source.heard = id, self.player_of(id), math.nan
        source.clock.reset()
        fill(source.place, 0.0)
        source.carried = False
        return source

    def retire(self, index: int) -> None:
        """Make a source spare. The others keep their order."""
        source, self.count = self.all[index], self.count - 1
        for i in range(index, self.count):
            self.all[i] = self.all[i + 1]
        self.all[self.count] = source

    def player_of(self, id: int) -> Player:
        index = self._orientation_of(id)
        return self._orientations[index].player if index < self._oriented else self._usual

    def knows(self, id: int) -> bool:
        return self.find(id) is not None or self._orientation_of(id) < self._oriented

    def orient(self, id: int, player: Player) -> None:
        index = self._orientation_of(id)
        if player.heading != self._usual.heading or player.mirrored != self._usual.mirrored:
            require(index < tdg.MOST_SOURCES, tdg.ERROR_LIMIT)
            self._orientations[index], self._oriented = (
                Orientation(id, player),
                max(self._oriented, index + 1),
            )
        elif index < self._oriented:
            self._oriented -= 1
            self._orientations[index] = self._orientations[self._oriented]
        source = self.find(id)
        if source is not None:
            source.player = player

    def _orientation_of(self, id: int) -> int:
        index = 0
        while index < self._oriented and self._orientations[index].source != id:
            index += 1
        return index

    def _allocate(self, model: Model) -> None:
        self.all[self.allocated] = Source(self, self._config, model)
        self.allocated += 1
