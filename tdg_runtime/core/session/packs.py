"""Changes the pack during play: swaps in another, or adapts it to one player's style (13.4)."""

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.devices import Device
from tdg_runtime.core.geometry.space import Player
from tdg_runtime.core.geometry.vectors import copy
from tdg_runtime.core.interface import Config
from tdg_runtime.core.machine import (
    Bytes,
    Ints,
    Matrix,
    Owner,
    Vector,
    adopt,
    new,
    present,
    release_piece,
    require,
)
from tdg_runtime.core.session.sources import Sources
from tdg_runtime.core.spotting.spotter import Spotter
from tdg_runtime.core.training.learner import Learner
from tdg_runtime.core.training.model import Model
from tdg_runtime.core.training.pack import Pack

MOST_RETIRED = 8  # with more old models, packs and learners waiting, `begin_pack` frees them all


class Retired:
    """Owns what is no longer needed. Freeing a large model in one go would make a frame late."""

    count: int = 0

    def __init__(self, owner: Owner) -> None:
        pass

    def add(self, thing: Owner) -> None:
        adopt(self, thing)
        self.count += 1

    def free_piece(self) -> None:
        self.count = 0 if release_piece(self) else self.count


class PackChanger:
    model: Model
    """The model in use."""
    generation: int = 0
    selective: bool = False
    """Whether the host has chosen gestures, so that a new one starts switched off."""
    _config: Config
    _device: Device
    _latest: Pack
    """The pack last given to `swap`, which may not be in use yet."""
    _draft: Pack | None = None
    _learner: Learner | None = None
    _stale: bool = False
    """Whether `_latest` has changed since learning last began."""
    _in_step: bool = False
    """True during a piece of learning. If it is still set afterwards, that piece failed."""
    _retired: Retired

    def __init__(self, owner: Owner, config: Config, device: Device) -> None:
        self._config, self._device, self._retired = config, device, Retired(self)
        self._latest = Pack(self, device, 1.0)
        self.model = Model(self, self._latest)

    @property
    def learning(self) -> bool:
        return (self._stale or self._learner is not None) and not self._in_step

    @property
    def busy(self) -> bool:
        return self._stale or self._learner is not None or self._retired.count > 0

    @property
    def draft(self) -> Pack:
        return present(self._draft, tdg.ERROR_ORDER)

    def begin_pack(self, beta: float) -> None:
        while self._retired.count > MOST_RETIRED:
            self._retired.free_piece()
        draft = Pack(self, self._device, beta)
        if self._draft is not None:
            self._retired.add(self._draft)
        self._draft = draft

    def swap(self, sources: Sources) -> None:
        draft = self.draft
        require(draft.complete, tdg.ERROR_ORDER)
        draft.inherit_attempts(self._latest)
        self._abandon(sources)
        self._latest, self._draft, self._stale = draft, None, True

    def confirm(
        self,
        sources: Sources,
        name: Bytes,
        player: Player,
        times: Vector,
        points: Matrix,
        breaks: Ints,
    ) -> None:
        """Queue an attempt for learning, with the player's turn and mirroring undone."""
        if self._in_step:
            self._abandon(sources)
        gesture = self._latest.find(name, 0)
        require(gesture >= 0, tdg.ERROR_ARGUMENT)
        attempt = self._latest.checked(times, points, breaks)
        if not self.model.empty:
            sample = new(attempt, Vector, self._config.dimensions)
            for i in range(attempt.ink.count):
                self.model.vocabulary.space.restore(attempt.ink.points[i], player, sample)
                copy(sample, attempt.ink.points[i])
            attempt.take_fingerprint()
        self._latest.gestures[gesture].add_attempt(attempt)
        self._stale = True

    def forget_attempts(self) -> None:
        for gesture in range(self._latest.count):
            attempts = self._latest.gestures[gesture].attempts
            while attempts.count:
                attempts.drop_first()
                self._stale = True

    def work(self, sources: Sources, may_change: bool) -> bool:
        """Do one small piece, if it is `busy`. False if a new model is ready but `may_change` is not set."""
        if self._in_step:
            self._abandon(sources)
        learner = self._learner
        if learner is None and self._retired.count:
            self._retired.free_piece()
            return True
        self._in_step, progressed = True, True
        if learner is None:
            # A running learner is left to finish, or frequent confirmations could delay it for ever.
            self._learner = (
                Learner(self, self._config, self._device, self._latest) if self._stale else None
            )
            self._stale = False
        elif not learner.done:
            learner.work()
        elif not self._prepare_a_source(sources, learner.model):
            progressed = may_change
            if may_change:
                self._change_over(sources, learner)
        self._in_step = False
        return progressed

    def _prepare_a_source(self, sources: Sources, model: Model) -> bool:
        for i in range(sources.allocated if self._config.streams and not model.empty else 0):
            if sources.all[i].successor is None:
                sources.all[i].successor = Spotter(model, model.spotting)
                return True
        return False

    def _change_over(self, sources: Sources, learner: Learner) -> None:
        old, model = self.model, learner.model
        for gesture in range(model.pack.count if self.selective else 0):
            before = old.pack.find(model.pack.gestures[gesture].name, gesture)
            model.vocabulary.weigh(gesture, old.vocabulary.weight(before) if before >= 0 else 0.0)
        for i in range(sources.allocated):
            source, successor = sources.all[i], sources.all[i].successor
            if successor is None:
                source.stream.active = False
            elif source.stream.active and i < sources.count:
                source.stream.change_spotter(successor)
            else:
                source.stream.start(successor)
            source.successor = None
        adopt(self, model)
        self.model, self._learner, self.generation = model, None, self.generation + 1
        self._retired.add(learner)
        self._retired.add(old)
        if old.pack is not model.pack:
            self._retired.add(old.pack)

    def _abandon(self, sources: Sources) -> None:
        """Give up whatever has not yet taken effect."""
        for i in range(sources.allocated):
            sources.all[i].successor = None
        if self._learner is not None:
            self._retired.add(self._learner)
        if self._latest is not self.model.pack:
            self._retired.add(self._latest)
        self._latest, self._learner, self._stale, self._in_step = (
            self.model.pack,
            None,
            False,
            False,
        )
