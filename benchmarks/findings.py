"""Whether what `check` finds in a pack is what then happens to people's real attempts."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks.core import people
from benchmarks.datasets import chosen, labelled, packs
from benchmarks.measure import Result
from tdg_runtime import GesturePack, Recognizer, Runtime
from tdg_runtime.checking import check
from tdg_runtime.evaluation.dataset import Person
from tdg_runtime.evaluation.replay import replay
from tdg_runtime.evaluation.scoring import Tally
from tdg_runtime.formats.streams import Samples


def confusions(data: Path) -> Iterator[Result]:
    """One person's first examples are the pack, and the other people attempt it."""
    for name in ("dollar1", "mmg", "kinect", "vive"):
        everyone, named, others = packs(data, name), list[float](), list[float]()
        for person in everyone:
            pack, mix_ups = chosen(person, [0]), Counter[frozenset[str]]()
            flagged = {
                frozenset(each.gestures)
                for each in check(pack).findings
                if each.kind == "confusable"
            }
            recognizer = Recognizer(pack, reject=False)
            attempts = list(labelled(each for each in everyone if each is not person))
            for truth, example in attempts:
                if match := recognizer.classify(example.strokes):
                    mix_ups[frozenset((truth, match.name))] += 1
            for pair in map(frozenset, combinations(pack, 2)):
                (named if pair in flagged else others).append(
                    50 * mix_ups[pair] * len(pack) / len(attempts)
                )
        what = f"`{name}`: attempts mixed up"
        yield Result(
            f"{what} in the {len(named)} pairs that were named",
            float(np.mean(named or [np.nan])),
            "%",
        )
        yield Result(f"{what} in the other {len(others)} pairs", float(np.mean(others)), "%")


def odd_examples(data: Path) -> Iterator[Result]:
    """Each gesture has four good examples, and every other one also has one of its neighbour's."""
    caught = planted = accused = good = 0
    for person in (
        each for name in ("dollar1", "mouse", "kinect", "vive") for each in packs(data, name)
    ):
        pack = chosen(person, range(4))
        for name, neighbour in zip(pack.names[::2], pack.names[1::2], strict=False):
            pack.add(name, person.examples(neighbour)[4].strokes)
            planted += 1
        found = [each.example for each in check(pack).findings if each.kind == "odd example"]
        caught, accused, good = (
            caught + found.count(4),
            accused + len(found) - found.count(4),
            good + 4 * len(pack),
        )
    yield Result(f"Of {planted} misfiled examples, found", 100 * caught / planted, "%")
    yield Result(f"Of {good} good examples, called odd", 100 * accused / good, "%")


def ordinary(person: Person) -> Samples:
    """A person's stream without the gestures. The gaps in time are breaks."""
    (times, points), truth = person.streams[0]
    keep = np.all([(times < row.start - 0.5) | (times > row.end + 0.5) for row in truth], axis=0)
    return Samples(times[keep], points[keep])


def set_off(data: Path) -> Iterator[Result]:
    """`lemarchand`, against what people did with a mouse between their own gestures."""
    named, others, pack = list[float](), list[float](), GesturePack.builtin("lemarchand")
    flagged = {each.gestures[0] for each in check(pack).findings if each.kind == "set off"}
    for stream in map(ordinary, people(data)):
        found = Counter(each.gesture.name for each in replay(Runtime(pack, None), stream))
        minutes = np.diff(stream.times).clip(max=0.1).sum() / 60
        for name in pack:
            (named if name in flagged else others).append(found[name] / minutes)
    yield Result(
        f"False gestures a minute, for each of the {len(named)} that were named",
        float(np.mean(named)),
        "",
    )
    yield Result(f"The same for the other {len(others)}", float(np.mean(others)), "")


def learning_from_ordinary(data: Path) -> Iterator[Result]:
    """The ordinary movement is another person's. The $1 gestures are there to be set off."""
    everyone = people(data)
    for learns in (False, True):
        tally = Tally()
        for i, (writer, person) in enumerate(zip(packs(data, "dollar1"), everyone, strict=True)):
            pack: GesturePack = chosen(person.examples, [0])
            pack.merge(chosen(writer, [0], lambda name: name not in ("arrow", "star")))
            if learns:
                times, points = ordinary(everyone[i - 1])
                pack.add_ordinary(points, times=times)
            tally.add(replay(Runtime(pack, None), person.streams[0][0]), person.streams[0][1])
        what, figures = (
            f"{'After' if learns else 'Before'} learning ordinary movement",
            tally.figures(),
        )
        yield Result(f"{what}: false gestures", figures.false_positives, "")
        yield Result(f"{what}: recall", figures.recall or 0, "")


BENCHMARKS = [confusions, odd_examples, set_off, learning_from_ordinary]
