"""`Session`: one pack, any number of sources, and the events that they produce."""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.devices import Device
from tdg_runtime.core.geometry.frames import into_frame
from tdg_runtime.core.geometry.space import player_of
from tdg_runtime.core.geometry.vectors import copy, usable
from tdg_runtime.core.interface import Config, Stats
from tdg_runtime.core.machine import Bytes, Owner, Vector, duplicate, new, present, release, require
from tdg_runtime.core.session.budget import LEARNING_RESERVE, Budget
from tdg_runtime.core.session.clocks import NO_FAULT
from tdg_runtime.core.session.drawings import Drawings
from tdg_runtime.core.session.packs import PackChanger
from tdg_runtime.core.session.reports import Report, Reports, Verdict, report_finding
from tdg_runtime.core.session.sources import Source, Sources
from tdg_runtime.core.spotting.intake import FORGET, LATEST_TIME
from tdg_runtime.core.training.model import Model

MOST_EVENTS = 100_000  # unread events; past that, the oldest are dropped


class Session:
    config: Config
    device: Device
    packs: PackChanger
    sources: Sources
    drawings: Drawings
    events: Reports
    current: Report | None = None
    """The event that the host read last."""
    _attempts: Reports
    """Each source's last gesture or rejected drawing, which the host may confirm."""
    _budget: Budget
    _sample: Vector
    _turn: int = 0
    """The source that is served first in the next frame."""
    _dropped: int = 0
    _skipped: int = 0

    def __init__(self, owner: Owner, config: Config) -> None:
        self.config = config = duplicate(self, config)
        self.device = Device(self, config.device, config.dimensions)
        self._sample = new(self, Vector, config.dimensions)
        usual = player_of(self.device, config.heading, config.mirrored != 0)
        self.packs, self.events = PackChanger(self, config, self.device), Reports(self)
        self._attempts = Reports(self)
        self.sources = Sources(self, config, usual, self.model)
        self.drawings, self._budget = Drawings(self, config, self.events), Budget(self, config)

    @property
    def model(self) -> Model:
        return self.packs.model

    def push(self, id: int, t: float, point: Vector) -> None:
        if not (usable(point) and math.isfinite(t)):
            self._skipped += 1
            lost = self.sources.find(id)
            if lost is not None:
                lost.stream.intake.lost = True
            return
        source = self.sources.open(id, self.model)
        source.clock.sample(t, self._budget.real)
        source.lag = source.heard = math.nan
        if source.carried:
            into_frame(self.device, point, source.body, source.facing, self._sample)
            point = self._sample
        if abs(t) >= LATEST_TIME:
            self._skipped += 1
        elif source.drawing:
            source.draw(point, t)
        elif source.stream.active:
            source.stream.intake.push(point, t, source.player)
            while source.stream.unseen > self.config.max_backlog:
                if self.config.budget == math.inf:
                    self._spot(source)
                else:
                    self._dropped += source.stream.shed()

    def push_motion(self, id: int, t: float, motion: Vector) -> None:
        if not usable(motion):
            self.push(id, t, motion)  # only to count it as skipped
            return
        place = self.sources.open(id, self.model).place
        for axis in range(len(place)):
            place[axis] += motion[axis]
        self.push(id, t, place)

    def carry(self, id: int, place: Vector, degrees: float) -> None:
        """Measure a source's samples relative to a body at `place`. An empty `place` turns this off."""
        require(self.device.can_turn, tdg.ERROR_CANNOT_TURN)
        require(usable(place) and math.isfinite(degrees), tdg.ERROR_ARGUMENT)
        source = self.sources.open(id, self.model)
        if source.carried != (len(place) > 0) and source.stream.active:
            source.stream.intake.end()  # the coordinates are about to jump, so end the path
        copy(place, source.body)
        source.carried, source.facing = len(place) > 0, math.radians(degrees)

    def begin_stroke(self, id: int, surface: int) -> None:
        require(self.config.strokes != 0, tdg.ERROR_ORDER)
        source = self.sources.open(id, self.model)
        source.end()
        source.stroke.clear()
        source.drawing, source.surface, source.heard = True, surface, math.nan
        source.recorded = self.drawings.recording
        source.pressed, source.held, source.spent = math.nan, False, False

    def take_stroke(self, id: int) -> Report:
        """End a source's stroke, and return its samples."""
        source = present(self.sources.find(id), tdg.ERROR_ORDER)
        require(source.drawing, tdg.ERROR_ORDER)
        source.end()
        ink, report = source.stroke, Report(self, id, source.stroke.count, self.config.dimensions)
        report.ink.extend(ink.times, ink.points, ink.breaks)
        report.held, report.recorded = source.held, source.recorded
        report.drawn, report.player, report.surface = True, source.player, source.surface
        return report

    def end_stroke(self, id: int, from_stick: bool) -> None:
        stroke = self.take_stroke(id)
        stroke.from_stick = from_stick
        if stroke.ink.count and not present(self.sources.find(id), tdg.ERROR_ORDER).spent:
            self._dropped += self.drawings.add(stroke)
        else:
            release(stroke)

    def update(self, now: float, spent: float) -> None:
        """Drawings come first, since a player waits for them; then streams; then learning.

        Drawings and streams each get one piece of work even with no time left, so a backlog always moves.
        """
        self._budget.begin_frame(now, spent)
        on_time = self._name_drawings(now)
        if self._serve_sources(now) and on_time and self.packs.busy:
            self._budget.shorten(LEARNING_RESERVE)
            self._learn()
        while self.events.count > MOST_EVENTS:
            self.events.discard(self.events.first)

    def hurry(self, seconds: float) -> None:
        self._budget.allow(seconds)
        self._learn()

    def show(self, report: Report | None) -> None:
        """Make `report` the current event. The previous one is freed, or kept for `confirm_last`."""
        shown, self.current = self.current, report
        if shown is None or not shown.attempt:
            release(shown)
            return
        self._attempts.discard(self._attempts.find(shown.source))
        self._attempts.append(shown)
        if self._attempts.count > tdg.MOST_SOURCES:
            self._attempts.discard(self._attempts.first)

    def take_event(self) -> Report | None:
        """Make the oldest unread event the current one, and return it."""
        report = self.events.first
        self.show(report)
        if report is not None:
            self.events.remove(report)
            report.attempt = report.verdict.kind <= tdg.EVENT_NO_GESTURE
        return report

    def confirm_last(self, name: Bytes, id: int) -> None:
        self.show(None)
        attempt = present(self._attempts.find(id), tdg.ERROR_ORDER)
        ink, player = attempt.ink, self.sources.player_of(id)
        self.packs.confirm(self.sources, name, player, ink.times, ink.points, ink.breaks)
        self._attempts.discard(attempt)

    def knows(self, id: int) -> bool:
        """Whether a source has any state, or any stroke or event that is yet to be delivered."""
        return self.events.holds(id) or self.drawings.knows(id) or self.sources.knows(id)

    def fill_stats(self, stats: Stats) -> None:
        stats.dropped, stats.skipped, stats.backlog = self._dropped, self._skipped, 0
        stats.sources, stats.drawings = self.sources.count, self.drawings.runs
        stats.learning, stats.generation = int(self.packs.learning), self.packs.generation
        for i in range(self.sources.count):
            stream = self.sources.all[i].stream
            stats.backlog += stream.waiting if stream.active else 0
        stroke = self.drawings.ended.first
        while stroke is not None:
            stats.backlog, stroke = stats.backlog + stroke.ink.count, stroke.next

    def _name_drawings(self, now: float) -> bool:
        """False if time ran out."""
        drawings = self.drawings
        while drawings.ended.count:
            drawings.take_next(self.model, now, self.sources)
            if self._budget.used_up():
                return False
        while drawings.finish_next_due(self.model, now, self.sources):
            if self._budget.used_up():
                return False
        if self.config.strokes:
            drawings.follow_taps(self.model, now, self.sources)
        return True

    def _serve_sources(self, now: float) -> bool:
        """Work on each source's stream in turn, so that none starves. False if time ran out."""
        sources = self.sources
        for _ in range(sources.count):
            index = self._turn if self._turn < sources.count else 0
            source, self._turn = sources.all[index], index + 1
            self._follow_clock(source, now)
            while source.stream.active and not source.stream.idle:
                self._spot(source)
                # Reading the clock is slow compared with a sample, so skip it if no work is left.
                more = not source.stream.idle or sources.count > 1 or self.packs.busy
                if more and self._budget.used_up():
                    return False
            if not (source.drawing or now - source.heard <= FORGET):
                source.end()
                backlog = source.stream.active and source.stream.waiting > 0
                if not backlog:  # otherwise the next frame works that off first
                    sources.retire(index)
                    self._turn = index
        return True

    def _follow_clock(self, source: Source, now: float) -> None:
        clock, stream = source.clock, source.stream
        if math.isnan(source.heard):
            source.heard, source.lag = (
                now,
                now - stream.intake.seen if self.config.own_clocks else 0.0,
            )
        stream.now = now - source.lag if math.isfinite(source.lag) else now
        if not self.config.own_clocks:
            clock.frame(now)
        if clock.fault != NO_FAULT:
            fault, clock.fault = clock.fault, NO_FAULT
            report = Report(self, source.id, 0, self.config.dimensions)
            report.verdict, report.offset = Verdict(fault, -1, 0, math.inf, 0.0), clock.offset
            self.events.append(report)

    def _spot(self, source: Source) -> None:
        found = source.stream.work()
        if found.candidate.template >= 0:
            self.events.append(report_finding(self, source.id, source.stream.spotter, found))

    def _learn(self) -> None:
        """The pack changes only when no event waits, since events give gestures by their index."""
        while self.packs.busy and self.packs.work(self.sources, self.events.count == 0):
            if self._budget.used_up():
                break
