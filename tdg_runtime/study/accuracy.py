"""How well the strokes were recognised in play."""

from collections import Counter, defaultdict
from statistics import fmean, median

from tdg_runtime.packs.geometry import arcs_of
from tdg_runtime.study.corpus import Attempt, Corpus
from tdg_runtime.study.tables import Table

KINDS = ("misfire", "mistaken", "malformed", "false negative")
# Until a failure is reviewed, its kind is guessed from these. They are rules of thumb.
MISFIRE_LENGTH = 0.4  # a shorter stroke than this share of the gesture's median was left unfinished
MISTAKEN_CONFIDENCE = 0.8  # above it, the stroke is a well-drawn other gesture
MALFORMED_CONFIDENCE = 0.1  # below it, the stroke is like no gesture


def scored(corpus: Corpus) -> list[Attempt]:
    return [each for each in corpus.attempts if each.counted]


def in_play(corpus: Corpus) -> Table:
    hits: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for each in scored(corpus):
        hits[each.participant, each.condition].append(each.recognized == each.gesture)
    return Table(
        {
            "participant": participant,
            "condition": condition,
            "attempts": len(own),
            "right": sum(own),
            "accuracy": fmean(own),
        }
        for (participant, condition), own in hits.items()
    )


def confusions(corpus: Corpus) -> Table:
    """`recognized` is empty for a stroke that was rejected."""
    counts = Counter((each.condition, each.gesture, each.recognized) for each in scored(corpus))
    return Table(
        dict(zip(("condition", "intended", "recognized", "count"), (*key, count), strict=True))
        for key, count in counts.items()
    )


def errors(corpus: Corpus) -> list[tuple[Attempt, str]]:
    """The first attempts that failed, the worst first, each with its kind of error (5.4.5)."""
    lengths = {each: float(arcs_of(each.example.points)[-1]) for each in corpus.attempts}
    usual: dict[tuple[str, str], list[float]] = defaultdict(list)
    for each, length in lengths.items():
        usual[each.condition, each.gesture].append(length)
    medians = {key: median(values) for key, values in usual.items()}

    def kind(each: Attempt) -> str:
        if each.mark:
            return each.mark if each.mark in KINDS else "false negative"
        if lengths[each] < MISFIRE_LENGTH * medians[each.condition, each.gesture]:
            return "misfire"
        if each.recognized and each.confidence > MISTAKEN_CONFIDENCE:
            return "mistaken"
        return "malformed" if each.confidence < MALFORMED_CONFIDENCE else "false negative"

    failed = [
        each
        for each in corpus.attempts
        if each.first
        and each.scorable
        and (each.fair or each.mark)
        and each.recognized != each.gesture
    ]
    return [
        (each, kind(each))
        for each in sorted(
            failed, key=lambda each: -each.confidence if each.recognized else each.confidence
        )
    ]


def error_kinds(failed: list[tuple[Attempt, str]]) -> Table:
    counts = Counter((kind, each.mark is not None) for each, kind in failed)
    return Table(
        {"kind": kind, "reviewed": counts[kind, True], "guessed": counts[kind, False]}
        for kind in KINDS
        if failed
    )
