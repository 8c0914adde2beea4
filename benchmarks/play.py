"""The gestures that games use: runs of drawings, swipes, ready-made shapes, and spells cast on the move."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.accuracy import joined, score
from benchmarks.core import people
from benchmarks.datasets import HALVES, chosen, labelled, packs
from benchmarks.findings import ordinary
from benchmarks.measure import Result
from tdg_runtime import Example, Gesture, GesturePack, Recognizer, Runtime
from tdg_runtime.arrays import Floats
from tdg_runtime.evaluation.replay import Delivery, idle_frames
from tdg_runtime.evaluation.scoring import Tally
from tdg_runtime.formats.streams import Samples
from tdg_runtime.formats.truth import Truth
from tdg_runtime.session import Session

FRAME = 1 / 60
SHAPE_NAMES = {
    "circle": "circle",
    "triangle": "triangle",
    "rectangle": "square",
    "v": "v",
    "caret": "caret",
    "check": "check",
    "x": "x",
    "star": "star",
    "X": "x",
    "five_point_star": "star",
}
DIRECTIONS = ("right", "down", "left", "up")
WALKING = 1.5  # metres a second


def drawn(session: Session, drawings: Iterable[Example], gap: float) -> list[list[str]]:
    """What is accepted of each drawing, when it is made at its own pace `gap` seconds after the last."""
    found: list[Gesture] = []
    spans, now = [], 0.0

    def wait(until: float) -> None:
        found.extend(each for t in np.arange(now, until, FRAME) for each in session.update(t))

    for drawing in drawings:
        times = drawing.clock + now + gap
        clocks = np.split(times, np.cumsum([len(each) for each in drawing.strokes])[:-1])
        for stroke, clock in zip(drawing.strokes, clocks, strict=True):
            wait(clock[0])
            session.begin_stroke()
            for point, t in zip(stroke, clock.tolist(), strict=True):
                session.push(point, t)
            session.end_stroke()
            now = max(clock[-1], now)
            found += session.update(now)
        spans.append((times[0], now))
    wait(now + 3)
    events = [(each.name, each.start, each.end) for each in found if each.accepted]
    return [[name for name, a, b in events if a <= end and start <= b] for start, end in spans]


def writers(
    data: Path, sets: Sequence[str], among: slice
) -> Iterator[tuple[GesturePack, list[tuple[str, Example]]]]:
    """Another writer's pack, and a third of each writer's gestures in a random order."""
    rng, twins = np.random.default_rng(0), ("x", "star") * (len(sets) > 1)  # `mmg` has them too
    groups = [packs(data, name)[among] for name in sets]
    for i in range(min(map(len, groups))):
        pack = GesturePack()
        for everyone in groups:
            pack.merge(chosen(everyone[i - 1], [13], lambda name: name not in twins))
        takes = [each for each in labelled((group[i] for group in groups), 3) if each[0] in pack]
        yield pack, [takes[k] for k in rng.permutation(len(takes))]


def shares_right(pack: GesturePack, takes: Sequence[tuple[str, Example]]) -> list[float]:
    """By `classify`, and then 2 s and 0.3 s apart. A drawing must bring its own name and no other."""
    recognizer, drawings = Recognizer(pack), [drawing for _, drawing in takes]
    answers = [[[m.name] if (m := recognizer.classify(each.strokes)) else [] for each in drawings]]
    for gap in (2, 0.3):
        session = Session(pack, None, streams=False, sources=1)
        session.accept_any_clock()
        answers.append(drawn(session, drawings, gap))
    return [
        float(np.mean([found == [name] for found, (name, _) in zip(each, takes, strict=True)]))
        for each in answers
    ]


def runs_of_drawings(data: Path) -> Iterator[Result]:
    """Each gesture is where its writer drew it, so most lie on top of the one before."""
    for sets in (["dollar1"], ["mmg"], ["dollar1", "mmg"]):
        for half, among in HALVES.items():
            shares = np.mean([shares_right(*each) for each in writers(data, sets, among)], axis=0)
            for way, share in zip(
                ("by `classify`", "2 s apart", "0.3 s apart"), shares, strict=True
            ):
                yield Result(f"{' and '.join(sets)}, {half}, {way}: right", share, "")


def with_flicks(
    samples: Samples, rng: np.random.Generator, pause: float
) -> tuple[Samples, list[Truth]]:
    """Every 3 s the hand stops for `pause`, flicks 200 to 500 pixels in 0.12 to 0.3 s, and stops again."""
    times, points = samples
    parts: list[tuple[Floats, Floats]] = []
    truth, delay, shift = [], 0.0, np.zeros(2)
    for stretch in np.array_split(np.arange(len(times)), len(times) // 270):
        parts.append((times[stretch] + delay, points[stretch] + shift))
        way, seconds, began = rng.integers(4), rng.uniform(0.12, 0.3), parts[-1][0][-1] + pause
        angle, clock = (
            np.radians(90 * way + rng.normal(0, 10)),
            np.arange(0, seconds + 1 / 90, 1 / 90),
        )
        eased = np.polyval([6, -15, 10, 0, 0, 0], np.minimum(clock / seconds, 1))  # least jerk
        bowed = eased + 1j * rng.normal(0, 0.04) * np.sin(np.pi * eased)
        flick = bowed * rng.uniform(200, 500) * np.exp(1j * angle)
        moved = np.column_stack([flick.real, flick.imag]).round()
        parts.append((began + clock, parts[-1][1][-1] + moved))
        truth.append(Truth(DIRECTIONS[way], began, began + seconds, False))
        delay, shift = delay + clock[-1] + 2 * pause, shift + moved[-1]
    return Samples(*(np.concatenate(each) for each in zip(*parts, strict=True))), truth


def swipes(data: Path) -> Iterator[Result]:
    pack, rng = GesturePack.builtin("swipes"), np.random.default_rng(0)
    lines = [each.strokes for name, each in labelled(packs(data, "mmg")) if name == "line"]
    recognizer = Recognizer(pack)
    named = [
        (m.name if (m := recognizer.classify(each)) else "") in ("left", "right") for each in lines
    ]
    yield Result(
        "`swipes`: the lines of `mmg` that are accepted rightly", float(np.mean(named)), ""
    )
    for half, among in HALVES.items():
        streams = [person.streams[0][0] for person in people(data)[among]]
        false = score((pack, each, []) for each in streams).figures().false_positives
        minutes = sum(np.ptp(each.times) for each in streams) / 60
        yield Result(f"`swipes` on `mouse`, {half}: fired a minute", false / minutes, "", "5")
        for pause in (0.15, 0.08, 0.02):
            runs = (
                (pack, *with_flicks(ordinary(each), rng, pause)) for each in people(data)[among]
            )
            found = score(runs).figures().recall or 0
            yield Result(f"The same: added flicks found, with {pause} s of rest", found, "", "0.95")


def shapes(data: Path) -> Iterator[Result]:
    recognizer = Recognizer(GesturePack.builtin("shapes"), reject=False)
    for half, among in HALVES.items():
        everyone = [*packs(data, "dollar1")[among], *packs(data, "mmg")[among]]
        matches = [
            (recognizer.classify(each.strokes), SHAPE_NAMES[name])
            for name, each in labelled(everyone)
            if name in SHAPE_NAMES
        ]
        right = [match.accepted for match, name in matches if match and match.name == name]
        yield Result(f"`shapes`, {half}: named rightly", len(right) / len(matches), "", "0.97")
        yield Result("The same: and accepted", sum(right) / len(matches), "")


def carried(points: Floats, places: Floats, headings: Floats) -> Floats:
    """Two controllers' samples, as they are in the world when their player moves."""
    hands, cos, sin = points.reshape(-1, 2, 7), np.cos(headings)[:, None], np.sin(headings)[:, None]
    x, y, z, qx, qy, qz, qw = np.moveaxis(hands, 2, 0)
    c, s = np.cos(headings / 2)[:, None], np.sin(headings / 2)[:, None]
    turned = [
        x * cos + z * sin,
        y,
        z * cos - x * sin,
        c * qx + s * qz,
        c * qy + s * qw,
        c * qz - s * qx,
        c * qw - s * qy,
    ]
    moved = np.stack(turned, axis=2)
    moved[..., :3] += places[:, None]
    return moved.reshape(-1, 14)


def moving_players(data: Path) -> Iterator[Result]:
    """Synthetic streams of `vive`. The player walks a winding path, and the host is 2 cm and 3° out."""
    for what, speed, told in (
        ("standing", 0, False),
        ("walking", WALKING, False),
        ("walking, told", WALKING, True),
    ):
        tally = Tally()
        for pack, (times, points), truth in joined(packs(data, "vive")):
            headings = np.sin(times / 2) * 2 * bool(speed)
            course = np.column_stack([np.sin(headings), 0 * times, np.cos(headings)])
            places = np.cumsum(course, axis=0) * speed * np.diff(times).mean()
            sway = np.sin(2 * np.pi * 1.8 * times)  # at each step
            runtime, found = Runtime(pack, None, sources=1), []
            for i, point in enumerate(carried(points, places, headings)):
                if told:
                    runtime.move_body(
                        places[i] + (0, 0.02 * sway[i], 0),
                        np.degrees(headings[i]) + 3 * np.sin(times[i]),
                    )
                runtime.push(point, times[i])
                found += [Delivery(times[i], each) for each in runtime.update(times[i])]
            tally.add([*found, *idle_frames(runtime, times[-1], np.inf)], truth)
        figures = tally.figures()
        yield Result(f"VR spells found, {what}", figures.recall or 0, "", "0.978" * told)
        yield Result("The same: F1", figures.f1 or 0, "")


BENCHMARKS = [runs_of_drawings, swipes, shapes, moving_players]
