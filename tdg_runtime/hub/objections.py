"""Why a candidate may not go live: it is poor, worse than what is live, or untested."""

from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from tdg_runtime.hub.records import Run
from tdg_runtime.hub.results import (
    GESTURE_EVERY,
    Measured,
    Trial,
    duration,
    f1,
    in_words,
    listed,
    pooled,
)

# How far F1 may fall below the live version's, beyond one error, while the whole is no worse.
# Better examples shift a few errors between gestures.
# With three or more attempts at each of the $1 or mouse gestures, these refused 2 of 192 better
# packs, and every pack that had one gesture backwards.
GESTURE_SLACK = 0.1  # for one gesture
DATA_SLACK = 0.02  # for all gestures on one kind of data
LEAST_MOVEMENT = GESTURE_EVERY  # seconds of movement needed to test for false gestures
MOST_BROKEN = 3  # gestures that a refusal describes in detail
FEW = 3  # with this many attempts at a gesture or fewer, a refusal suggests adding more
_ANYWAY = "--may-be-untested GESTURE allows one anyway."
_BUTTON = "If the game takes only strokes drawn with a button, say --strokes-only."


class Live(NamedTuple):
    number: int
    measured: Measured


def objections(run: Run, new: Measured, live: Live | None) -> Iterator[str]:
    """A sentence for each reason to refuse the candidate. With none, it may go live."""
    yield from _below_threshold(new, run.order.threshold)
    if live:
        yield from _worse(new, live)
        dropped = [name for name in live.measured.digests if name not in new.digests]
        if dropped and not run.order.may_drop_gestures:
            yield (
                f"It lacks {listed(dropped)}, which a game may need. --may-drop-gestures allows that."
            )
    yield from islice(_broken_gestures(new, live, run.order.threshold), MOST_BROKEN)
    yield from _untested(run, new, live)


def _below_threshold(new: Measured, threshold: float) -> Iterator[str]:
    below = f"is below the threshold of {threshold:g}"
    if new.kind == "detector" and (score := new.metrics[new.measure]) < threshold:
        yield f"Its {new.measure} {score:.3f} {below}."
    for trial in new.trials.values():
        if (score := trial.score(counts := trial.counts())) < threshold:
            yield f"Its {new.measure} {score:.3f} on {trial.amount} ({in_words(counts)}) {below}."
            if lacking := [name for name in trial.tally.names if name not in new.digests]:
                yield f"That data has {listed(lacking)}, which it does not know."


def _worse(new: Measured, live: Live) -> Iterator[str]:
    """Compare on the candidate's gestures only. Dropped ones are a separate objection."""
    old = live.measured
    after, before = (
        f1(pooled(trial.counts(*new.digests) for trial in each.trials.values()))
        if new.digests
        else each.metrics[each.measure]
        for each in (new, old)
    )
    if after < before:
        yield f"Its {new.measure} {after:.3f} is worse than version {live.number}'s {before:.3f}."
    for trial in new.trials.values():
        if comparison := _fell(trial, live, DATA_SLACK, *new.digests):
            yield f"It is worse on {trial.amount}: {comparison}."


def _broken_gestures(new: Measured, live: Live | None, threshold: float) -> Iterator[str]:
    for trial, name in product(new.trials.values(), new.digests):
        if fault := _fault(trial, name, new, live, threshold):
            yield fault + " Add more of it, if that was chance." * (0 < trial.attempts(name) <= FEW)


def _fault(trial: Trial, name: str, new: Measured, live: Live | None, threshold: float) -> str:
    counts = trial.counts(name)
    if live and name in live.measured.digests:
        if comparison := _fell(trial, live, GESTURE_SLACK, name):
            return f"{name!r} is worse on {trial.data}: {comparison}."
        changed = new.digests[name] != live.measured.digests[name]
        never_found = counts.misses and not counts.hits
        if not (changed and never_found) and not _fell(trial, live, 0, name):
            return ""  # it was already poor, so it must not block the others
    if trial.score_forgiving_one(counts) >= threshold:
        return ""
    return f"{name!r} is below the threshold of {threshold:g} on {trial.data} ({in_words(counts)})."


def _fell(trial: Trial, live: Live, slack: float, *names: str) -> str:
    """Describe both versions' counts if these gestures' score fell by over `slack`, or else "".

    One error of the candidate's is forgiven.
    """
    after = trial.counts(*names)
    before = live.measured.trials.get(trial.data, Trial(trial.data)).counts(*names)
    if trial.score_forgiving_one(after) >= trial.score(before) - slack:
        return ""
    return f"{in_words(after)}, where version {live.number} has {in_words(before)}"


def _untested(run: Run, new: Measured, live: Live | None) -> Iterator[str]:
    old = live.measured.digests if live else {}
    names = [name for name in new.digests if name not in run.may_be_untested]
    changed = [name for name in names if new.digests[name] != old.get(name)]
    if unseen := [name for name in changed if not new.tests(name)]:
        wanted = "strokes of each, or streams that have them" if new.kind == "pack" else "clips"
        yield f"New or changed, and not in the held-out data: {listed(unseen)}. Add {wanted}. {_ANYWAY}"
    # No device follows a name before its first version, so that one cannot spoil a running game.
    if new.kind != "pack" or not live or run.strokes_only:
        return
    streams = new.trials.get("continuous input", Trial("continuous input"))
    if new.rejection_digest != live.measured.rejection_digest:
        changed = names
        if unseen := [name for name in names if not streams.attempts(name)]:
            yield (
                "Its strictness or ordinary movement changed, which can hide a gesture in continuous "
                f"input. Add streams or recordings of play that have {listed(unseen)}. {_ANYWAY} {_BUTTON}"
            )
            return
    if changed and streams.seconds < LEAST_MOVEMENT:
        yield (
            f"Not tested for false gestures: {listed(changed)}. That takes "
            f"{duration(LEAST_MOVEMENT)} of continuous movement, and the held-out data has "
            f"{duration(streams.seconds)}. Add streams with their truth files, recordings of play "
            f"with no button, or a pack with ordinary movement. {_BUTTON}"
        )
