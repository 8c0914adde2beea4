"""The pipeline for one stream: Pitch Pipe, then Machete, then Jackknife, then arbitration.

Time here is that of the samples. Nothing depends on when, or in how many frames, work is done.
"""

import math
from collections import deque
from collections.abc import Callable, Collection, Hashable

import numpy as np

from tdg_runtime.lanes import FAR
from tdg_runtime.matching.prefixes import Progress
from tdg_runtime.matching.vocabulary import confidence
from tdg_runtime.space.space import Player
from tdg_runtime.spotting.arbiter import SHARED, Arbiter
from tdg_runtime.spotting.gesture import Gesture
from tdg_runtime.spotting.holds import Holds
from tdg_runtime.spotting.judge import PREFIX_SCORE, Candidate, Judge, Work
from tdg_runtime.spotting.machete import Machete
from tdg_runtime.spotting.model import Model
from tdg_runtime.spotting.sketches import FEWEST_STEPS
from tdg_runtime.spotting.trail import MASK, Trail
from tdg_runtime.strokes import SHORTEST

REST = 0.12  # seconds without a step, after which the hand has stopped
LONGEST_REST = 2.0  # no gesture spans a longer one
FEWEST_DEAD_ZONES = 4  # a path no longer than this many may be drift
CELLS_AT_ONCE = 4096  # columns times axes in one uninterrupted piece of Machete's work
SIFTED_AT_ONCE = 24
LONGEST_REPLAY = 800  # steps that a new model goes back over
UNDECIDED = 0.7  # seconds of those in which a gesture may have ended and not yet been reported
WORST_SCORE = 4.0
BURSTS = 3  # a gesture may pause twice and still be taken whole
SHORTEST_PROGRESS = 6  # steps


class Spotter:
    def __init__(self, model: Model, trail: Trail, deliver: Callable[[Gesture], None]) -> None:
        self.source: Hashable = None
        self.model, self.trail, self._deliver = model, trail, deliver
        self._vocabulary, self._sketches = model.vocabulary, model.sketches
        self._machete = Machete(model.blades, trail.points, trail.arcs)
        blocks = self._machete.blocks
        self._blocks_at_once = min(
            max(CELLS_AT_ONCE * blocks // model.blades.columns[..., 0].size, 1), blocks
        )
        self._judge = Judge(model.vocabulary, model.blades, self._machete, trail)
        self._arbiter = Arbiter(model.vocabulary, self._judge, trail, self._announce)
        poses = model.vocabulary.poses
        self._holds = Holds(model.vocabulary, poses) if poses else None
        self._bursts: deque[int] = deque(maxlen=BURSTS)
        """Where the trail last left a rest."""
        self._last_step = self._rest_due = self.due = math.inf
        """When `advance` next has something to do."""

    def take_over(self, old: "Spotter") -> Work[None]:
        """Go over the end of the trail that another model followed, so that no gesture is lost."""
        trail, announced = self.trail, old._arbiter.announced
        self.source, self._last_step, self._arbiter.announced = (
            old.source,
            old._last_step,
            announced,
        )
        self._bursts = old._bursts
        if self._holds and old._holds:
            self._holds.held = old._holds.held
        for newest in range(max(trail.oldest, trail.newest - LONGEST_REPLAY) + 1, trail.newest + 1):
            undecided = old.due < math.inf and trail.time(newest) > old._last_step - UNDECIDED
            undecided &= not announced or trail.arc(newest) > announced.end
            yield from self._step(newest, 0, undecided)
        self._rest_due = old._last_step + REST if old.due < math.inf else math.inf
        self._schedule()

    def scores(self) -> dict[str, float]:
        latest = self._machete.latest_scores().clip(max=WORST_SCORE).tolist()
        return {
            name: min(latest[own.start : own.stop])
            for name, own in self._vocabulary.gestures.items()
        }

    def progress(self, among: Collection[str] | None) -> list[Progress]:
        trail, prefixes, announced = self.trail, self.model.prefixes, self._arbiter.announced
        if trail.newest - trail.oldest < SHORTEST_PROGRESS:
            return []
        matches = self._machete.under_way(SHORTEST_PROGRESS, PREFIX_SCORE, range(0))
        starts = {trail.newest - age for *_, age in matches} | set(self._bursts)
        found: dict[str, Progress] = {}
        for first in sorted(starts):  # the longest account of each gesture stands
            start, end = trail.arc(first), trail.arc(trail.newest)
            if (
                first < trail.oldest
                or end - start <= self._shortest
                or (announced and start < announced.end - SHARED * announced.length)
            ):
                continue
            begun_here = (
                self._vocabulary.names[i] for i, _, age in matches if trail.newest - age == first
            )
            names = (
                among
                if first in self._bursts
                else [name for name in begun_here if among is None or name in among]
            )
            trail.describe(start, end, prefixes.query)
            for each in prefixes.rank(
                end - start, trail.points[trail.newest & MASK], trail.player, 1, names
            ):
                if len(each.rest):
                    each.rest[:] += trail.between(trail.newest, trail.newest)[1][0] - each.rest[0]
                found.setdefault(each.name, each)
        return sorted(found.values(), key=lambda each: -each.confidence * each.share)

    def orient(self, player: Player) -> Work[None]:
        if self.trail.breaks_for(player):
            yield from self.interrupt()
        self.trail.orient(player)

    def candidates(self) -> list[Gesture]:
        return [self._as_gesture(candidate) for candidate in self._arbiter.waiting]

    def reset(self) -> None:
        """Forget what was learned of the device. The stream must have been interrupted."""
        self.trail.reset()
        self._machete.reset()

    def warm_up(self) -> None:
        """Call each kernel once, so that none is compiled or loaded during a frame."""
        for place in (0.0, 1.0):
            self.trail.extend((place,) * self._vocabulary.space.dimensions, place, 0.0, 0.0)
        self._machete.step(self.trail.newest, 0, 1)
        self._machete.flush()
        self._sketches.sift(self._machete.proposals[:1], self.trail, 0)
        self._machete.under_way(0, 0.0, range(0))
        self.trail.index_at(0.0)
        deque(self.interrupt(), maxlen=0)
        self.reset()

    def consume(
        self, values: tuple[float, ...], t: float, distance: float, duration: float
    ) -> Work[None] | None:
        """Take a sample, once all that was due by `t` is done. Returns what work is left over."""
        trail, machete = self.trail, self._machete
        stepped = trail.extend(values, t, distance, duration)
        if self._holds:
            self._holds.follow(trail.smoothed, t)
            self._schedule()
        if not stepped:
            return None
        if self._rest_due == math.inf:
            self._bursts.append(trail.newest - 1)
        if t - self._last_step > LONGEST_REST:
            machete.interrupt()
            self._bursts = deque([trail.newest - 1], maxlen=BURSTS)
        self._last_step = t
        self._rest_due = t + REST
        self._schedule()
        count = machete.step(trail.newest, 0, self._blocks_at_once)
        return self._finish_step(count) if count or self._blocks_at_once < machete.blocks else None

    def advance(self, t: float, final: bool = False) -> Work[None]:
        """Do, in order, all that falls due up to time `t`."""
        while (now := self.due) <= t and now < math.inf:
            if now == self._rest_due:
                self._rest_due = math.inf
                yield from self._screen(self._machete.flush(), self.trail.newest)
                for first in tuple(self._bursts):
                    if self.trail.newest - first >= FEWEST_STEPS and (
                        candidate := (yield from self._judge.screen_burst(first, self._shortest))
                    ):
                        self._arbiter.enter(candidate, self._last_step)
            elif self._holds and now == self._holds.due:
                self._announce_pose(self._holds, now)
            else:
                yield from self._arbiter.decide(now, final)
            self._schedule()
            yield

    def interrupt(self) -> Work[None]:
        """End the path here. What is complete is reported, and no gesture spans the break."""
        if self._holds:
            self._holds.interrupt()
            self._schedule()
        yield from self.advance(math.inf, final=True)
        self.trail.interrupt()
        self._machete.interrupt()
        self._arbiter.interrupt()

    @property
    def _shortest(self) -> float:
        return max(
            FEWEST_DEAD_ZONES * self.trail.dead_zone, self._vocabulary.settings.min_size, SHORTEST
        )

    def _schedule(self) -> None:
        deciding = self._arbiter.due
        self.due = deciding if deciding < self._rest_due else self._rest_due  # faster than min()
        if self._holds:
            self.due = min(self.due, self._holds.due)

    def _finish_step(self, count: int) -> Work[None]:
        yield from self._screen(count, self.trail.newest - 1)
        yield from self._step(self.trail.newest, self._blocks_at_once, screen=True)
        self._schedule()

    def _step(self, newest: int, first_block: int, screen: bool) -> Work[None]:
        blocks, at_once = self._machete.blocks, self._blocks_at_once
        for first in range(first_block, blocks, at_once):
            yield
            count = self._machete.step(newest, first, min(first + at_once, blocks))
            yield from self._screen(count * screen, newest - 1)

    def _screen(self, count: int, last: int) -> Work[None]:
        trail = self.trail
        for first in range(0, count, SIFTED_AT_ONCE):
            yield
            proposals = self._machete.proposals[first : min(first + SIFTED_AT_ONCE, count)]
            for template, age in proposals[: self._sketches.sift(proposals, trail, last)].tolist():
                yield
                if candidate := self._judge.screen(template, last - age, last, self._shortest):
                    self._arbiter.enter(candidate, trail.time(last))

    def _announce(self, candidate: Candidate) -> None:
        if self._vocabulary.handicap(candidate.template) >= FAR / 2:
            return  # it was switched off while it waited
        self._deliver(self._as_gesture(candidate))
        # After a rest, the same movement again is a new gesture, and not more of this one.
        if self._rest_due == math.inf:
            self._machete.interrupt()

    def _as_gesture(self, candidate: Candidate) -> Gesture:
        trail = self.trail
        first, last = trail.index_at(candidate.start), trail.index_at(candidate.end)
        if candidate.end > (trail.arc(last) + trail.arc(last + 1)) / 2:
            last += 1
        times, points = trail.between(first, max(last, first + 1))
        times[0] = max(times[0], times[1] - REST / 4)  # the hand may have waited at the first point
        score = candidate.score / self._vocabulary.handicap(candidate.template)
        variant, sureness = (
            self._vocabulary.variants[candidate.template],
            confidence(candidate.ratio),
        )
        return Gesture(variant.name, sureness, times, points, self.source, score, variant.example)

    def _announce_pose(self, holds: Holds, now: float) -> None:
        if pose := holds.decide(self.trail.smoothed):
            template, score, ratio = pose
            variant, times = self._vocabulary.variants[template], np.array([holds.since, now])
            points = self.trail.between(self.trail.newest, self.trail.newest)[1].repeat(2, axis=0)
            self._deliver(
                Gesture(
                    variant.name,
                    confidence(ratio),
                    times,
                    points,
                    self.source,
                    score,
                    variant.example,
                )
            )
