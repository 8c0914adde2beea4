"""Five dances, in which the leader moves to the music, and every beat is graded."""

import math

from pygame import Vector2

from tdg_games.follow_the_leader.leader import LEVEL
from tdg_games.follow_the_leader.rules import LeaderRules
from tdg_games.kit.arcade import BANNER_SECONDS, Run
from tdg_games.kit.rules import Cue, Request

PERFECT, GOOD = 42, 72  # the most pixels from the leader, on a beat, for each grade
SURGE = 0.5  # share of its speed by which the leader speeds up between beats and slows on them
BEATS_SHOWN = 3  # coming beats whose places are marked
GRACE = 1.3  # seconds to get back to the leader after a call
PATIENCE = 1.5  # time allowed for each gesture, in units of `Run.turn`
# Health (the player's "light") gained or lost.
PERFECT_GAIN, ANSWER_GAIN, OFF_BEAT_LOSS, WRONG_LOSS, LATE_LOSS = 0.3, 1, 7, 9, 20


class DanceRules(LeaderRules):
    campaign = LEVEL.arcade
    run: Run

    @property
    def patience(self) -> float:
        return PATIENCE * self.run.turn

    @property
    def beat_places(self) -> list[Vector2]:
        first, shown = math.floor(self.run.beats) + 1, 0 if self.run.stage.mist else BEATS_SHOWN
        return [
            self.leader.ahead(self._path_seconds(self.run.beats, first + i)) for i in range(shown)
        ]

    def lead(self, dt: float) -> None:
        beats = self.run.beats
        self.leader.step(self._path_seconds(beats - dt * self.run.stage.tempo / 60, beats))

    def follow(self, dt: float) -> None:
        run = self.run
        if run.on_beat:
            self._grade()
        if run.exhausted:
            if self.now > self.excused_until + run.turn:
                run.advance()
                self.excused_until = self.now + BANNER_SECONDS
        elif (self.close or not self.learning) and (kind := run.next_arrival(dt, idle=False)):
            first, *self.queued = self.pick(LEVEL.kinds[kind])
            self.call(first)

    def fail(self, request: Request) -> None:
        self.run.hurt(0 if self.learning else WRONG_LOSS)

    def finish(self, request: Request, answered_at: Vector2 | None) -> None:
        if answered_at is not None:
            self.earn(round(200 + 400 * max(self.time_left, 0)), answered_at)
            self.run.heal(ANSWER_GAIN)
            self.completed += 1
        elif not self.learning:
            self.run.hurt(LATE_LOSS)
            self.cues.append(Cue("hurt", Vector2(self.pointer)))
        self.settle(request, answered_at is not None)
        self.request, self.excused_until = None, self.now + GRACE
        if self.queued and answered_at is not None:
            self.call(self.queued.pop(0))
        else:
            self.queued = []

    def _grade(self) -> None:
        place = Vector2(self.leader.place)
        gap = self.pointer.distance_to(place)
        if gap < PERFECT:
            self.earn(30, place, "perfect", "perfect")
            self.run.heal(PERFECT_GAIN)
        elif gap < GOOD:
            self.earn(10, place, "good", "good")
        elif self.now > max(self.excused_until, BANNER_SECONDS) and not self.learning:
            self.run.hurt(OFF_BEAT_LOSS)
            self.cues.append(Cue("off beat", place, "miss"))

    def _path_seconds(self, since: float, until: float) -> float:
        """How many seconds of its path the leader covers between two moments, which are in beats."""

        def eased(beats: float) -> float:
            return beats - SURGE * math.sin(2 * math.pi * beats) / (2 * math.pi)

        stage = self.run.stage
        return (eased(until) - eased(since)) * 60 / stage.tempo * stage.speed * self.run.pace
