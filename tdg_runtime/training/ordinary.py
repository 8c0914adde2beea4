"""Learns from movement that holds no gesture."""

from collections.abc import Mapping
from typing import Any

from tdg_runtime.matching.vocabulary import ratio
from tdg_runtime.pack import GesturePack
from tdg_runtime.space.space import Space
from tdg_runtime.spotting.model import Model
from tdg_runtime.spotting.source import spot_all
from tdg_runtime.training.learning import learn

MARGIN = 0.9  # a threshold goes to this share of what would have fired
FLOOR = 0.55  # of the first threshold; any lower, and the gesture itself would seldom pass
PASSES = 3  # a false gesture that is put down may have hidden another


def learn_model(
    pack: GesturePack, overrides: Mapping[str, Any], space: Space | None = None
) -> Model:
    """Lower the threshold of each gesture that the pack's ordinary movement sets off."""
    model = Model(learn(pack, overrides, space))
    vocabulary, shares = model.vocabulary, dict.fromkeys(pack, 1.0)
    first = vocabulary.thresholds.copy()
    for _ in range(PASSES if vocabulary.settings.threshold is None else 0):
        before = shares.copy()
        for movement in pack.ordinary:
            for false in spot_all(model, movement.clock, movement.points):
                lowered = before[false.name] * ratio(false.confidence) * MARGIN
                shares[false.name] = max(min(shares[false.name], lowered), FLOOR)
        if shares == before:
            break
        vocabulary.thresholds[:] = [
            threshold * shares[name]
            for threshold, name in zip(first, vocabulary.names, strict=True)
        ]
    return model
