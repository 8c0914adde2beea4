"""Finds what will go wrong with a pack before players do."""

from dataclasses import dataclass

from tdg_runtime.checking.finding import Finding
from tdg_runtime.checking.likeness import Likeness
from tdg_runtime.checking.streams import Streams
from tdg_runtime.packs.pack import GesturePack

__all__ = ["Checkup", "Finding", "check"]

BUDGET_MS = 1.0


@dataclass(frozen=True)
class Checkup:
    findings: list[Finding]
    """The most serious kinds first."""
    stroke_ms: float
    """The time to name one stroke, on this machine."""
    frame_ms: float
    """The mean time for a frame of continuous input."""


def check(pack: GesturePack) -> Checkup:
    likeness, streams = Likeness(pack), Streams(pack)
    findings: list[Finding] = []
    for kind in (likeness.confusable, likeness.odd_examples, streams.set_off, streams.inside):
        findings += sorted(kind(), key=lambda finding: -finding.size)
    if (cost := max(likeness.stroke_ms, streams.frame_ms)) > BUDGET_MS / 2:
        problem = (
            f"The pack takes {cost:.1f} ms of a frame, and the usual budget is {BUDGET_MS:g} ms."
        )
        advice = (
            "Keep fewer examples with `tdg prune`, or enable only the gestures that are needed."
        )
        findings.append(Finding("cost", (), problem, advice, cost))
    return Checkup(findings, likeness.stroke_ms, streams.frame_ms)
