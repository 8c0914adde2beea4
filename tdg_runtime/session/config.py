"""Turns keyword settings into the core's record."""

import math
from collections.abc import Mapping
from dataclasses import fields
from typing import Any, get_args

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.session.budget import RESERVE
from tdg_runtime.errors import InputError, unknown
from tdg_runtime.native import check, core
from tdg_runtime.packs.devices import DEVICES
from tdg_runtime.packs.settings import CHOICES, Settings

PINCHER_STEPS = 16  # Penny Pincher does not warp, so finer steps only misalign
_UNSET = {"threshold": 0.0, "beta": 0.0, "smoothing": -1.0}  # what the record has for `None`


def config_for(device: str, dimensions: int, settings: Mapping[str, Any]) -> tdg.Config:
    """The device's defaults, overridden by `settings`."""
    names = [field.name for field in fields(Settings)]
    for name in settings.keys() - names:
        raise InputError(unknown("setting", name, names))
    Settings(**settings)  # raises for an invalid value
    config = tdg.Config()
    check(core.defaults(config, DEVICES.index(device), dimensions))
    if settings.get("matcher") == "penny-pincher":
        config.resample_count = PINCHER_STEPS
    for name, value in settings.items():
        if name in CHOICES:
            value = get_args(CHOICES[name]).index(value)
        elif name in ("corrections", "mirrored"):
            value = bool(value)
        setattr(config, name, _UNSET[name] if value is None else value)
    return config


def budget_seconds(budget_ms: float | None) -> float:
    if budget_ms is None:
        return math.inf
    if not (isinstance(budget_ms, int | float) and budget_ms > 0):
        raise InputError(f"budget_ms must be a number above 0, or None, not {budget_ms!r}.")
    return budget_ms / 1000


def allowance(budget_ms: float | None) -> float:
    """The seconds of a frame's budget in which new work may start. The rest lets it finish."""
    return budget_seconds(budget_ms) * (1 - RESERVE)
