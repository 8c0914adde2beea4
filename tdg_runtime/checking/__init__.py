"""Finds what will go wrong with a pack before players do."""

from collections.abc import Iterable
from dataclasses import dataclass

from tdg_runtime.checking.finding import FIX_LABELS, Finding
from tdg_runtime.checking.likeness import LikenessChecks
from tdg_runtime.checking.streams import StreamChecks
from tdg_runtime.checking.takeover import takeovers
from tdg_runtime.checking.tips import closed_shapes
from tdg_runtime.packs.pack import GesturePack

__all__ = ["FIX_LABELS", "Checkup", "Finding", "check", "takeovers"]

BUDGET_MS = 1.0  # a `Runtime`'s default; a pack that needs over half of it gets a finding


@dataclass(frozen=True)
class Checkup:
    findings: list[Finding]
    """The most serious kinds first."""
    stroke_ms: float
    """The time to classify one stroke, on this machine."""
    frame_ms: float
    """The mean time for a frame of continuous input, or 0 for a pack that is played with a button."""
    tips: list[Finding]
    """Suggestions that are not problems."""


def check(pack: GesturePack) -> Checkup:
    """A pack whose `use` is "button" is not checked for play without one."""
    likeness, streams = LikenessChecks(pack), None if pack.use == "button" else StreamChecks(pack)
    findings: list[Finding] = []
    for kind in (likeness.confusable, likeness.odd_examples):
        findings += _worst_first(kind())
    if streams:
        findings += streams.not_found()
        findings += _worst_first(streams.set_off()) + _worst_first(streams.inside())
    frame_ms = streams.frame_ms if streams else 0.0
    if (cost := max(likeness.stroke_ms * (pack.use != "no button"), frame_ms)) > BUDGET_MS / 2:
        problem = (
            f"The pack takes {cost:.1f} ms of a frame, and the usual budget is {BUDGET_MS:g} ms."
        )
        advice = (
            "Keep fewer examples with `tdg prune`, or enable only the gestures that are needed."
        )
        findings.append(Finding("cost", (), problem, advice, cost))
    return Checkup(findings, likeness.stroke_ms, frame_ms, list(closed_shapes(pack)))


def _worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: -finding.size)
