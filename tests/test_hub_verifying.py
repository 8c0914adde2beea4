"""What the hub lets go live: nothing that is untested, and nothing that an average hides."""

import json
import shutil
from pathlib import Path

import msgspec
import numpy as np
import pytest
from shapes import SHAPES, pack_of, shape, stream
from test_cli import tdg, write_csv

from tdg_runtime import GesturePack
from tdg_runtime.evaluation.dataset import read_person
from tdg_runtime.recording import SUFFIX, Enabled, Prompt, PromptEnd, Recorder, Sample
from tdg_runtime.synthetic import perform

pytest.importorskip("obstore")
from hubs import FORMS

from tdg_runtime.hub.objections import Live, objections
from tdg_runtime.hub.publishing import Publisher, new_run
from tdg_runtime.hub.records import Order
from tdg_runtime.hub.repository import Repository
from tdg_runtime.hub.results import Measured, Trial

pytestmark = pytest.mark.extras
KNOWN = ("circle", "zigzag", "spiral")
WANDERING = ("right", "left") * 45  # over 30 s of movement, with none of KNOWN in it


@pytest.fixture
def publish(site):
    """Publishes a pack with the default rules."""

    def publish(pack, *held_out, **order):
        pack.save(site.data / "candidate.yaml")
        paths = [str(site.data / each) for each in held_out]
        defaults = {"held_out": paths, "threshold": 0.8, "strokes_only": False}
        return site.publish("candidate", **defaults | order)

    return publish


@pytest.fixture
def strokes(site, rng):
    def strokes(*names, count=3):
        pack = GesturePack()
        for name in names * count:
            pack.add(name, perform(shape(name), rng).points)
        pack.save(path := site.data / f"{'-'.join(names)}.yaml")
        return path

    return strokes


def play():
    """Times, points, and the (gesture, start, end) of each of KNOWN, which come before wandering."""
    ends = [stream(*KNOWN[:count])[0][-1] for count in range(len(KNOWN) + 1)]
    return *stream(*KNOWN, *WANDERING), list(zip(KNOWN, ends, ends[1:], strict=False))


def as_stream(folder, name="person/streams/1.csv"):
    times, points, rows = play()
    path = write_csv(folder / name, times, points)
    path.with_suffix(".truth.csv").write_text(
        "gesture,start,end,kind\n" + "".join(f"{n},{a},{b},gesture\n" for n, a, b in rows)
    )
    return path


def as_person(folder):
    write_csv(folder / "person/examples/zigzag/1.csv", *stream("zigzag", pause=0))
    return as_stream(folder).parents[2]


def as_recording(folder):
    times, points, rows = play()
    recorder = Recorder(folder, pack_of(*KNOWN), game="test")
    recorder.write(Enabled(0, dict.fromkeys(KNOWN, 1)))
    records = [
        Sample(t, "mouse", "hover", point, spotted=True)
        for t, point in zip(times.tolist(), points.tolist(), strict=True)
    ]
    for number, (name, start, end) in enumerate(rows):
        records += [Prompt(float(start), number, name), PromptEnd(float(end), number, "done")]
    for each in sorted(records, key=lambda each: each.t):
        recorder.write(each)
    recorder.close(float(times[-1]))
    (folder / "crashed.tdg.jsonl").touch()
    return folder


def as_ordinary(folder, moves=WANDERING, pause=0.6):
    times, points = stream(*moves, pause=pause)
    (pack := GesturePack()).add_ordinary(points, times=times)
    folder.mkdir(exist_ok=True)
    pack.save(folder / "ordinary.yaml")
    return folder / "ordinary.yaml"


LAYOUTS = {
    "people": as_person,
    "zip": lambda folder: shutil.make_archive(folder, "zip", as_person(folder)),
    "streams": lambda folder: as_stream(folder).parent,
    "stream": lambda folder: as_stream(folder, "play.CSV"),
    "truth": lambda folder: as_stream(folder, "play.csv").with_suffix(".truth.csv"),
    "any folder": lambda folder: as_stream(folder, "play.csv").parent,
    "recording": as_recording,
    "ordinary": as_ordinary,
    "ordinary, zipped": lambda folder: shutil.make_archive(
        folder, "zip", as_ordinary(folder).parent
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_many_strokes_do_not_hide_the_false_gestures_of_a_stream(site, publish, strokes, layout):
    held_out = strokes(*KNOWN, "square", "right", count=40), LAYOUTS[layout](site.data / "play")
    first = publish(pack_of(*KNOWN, "square"), *held_out)
    assert first.stage == "promoted" and "s of continuous input" in first.reason
    found = sum(each.hits for each in first.counts["continuous input"].values())
    assert found == (0 if "ordinary" in layout else len(KNOWN))
    swiping = publish(pack_of(*KNOWN, "square", "right"), *held_out, strokes_only=True)
    assert swiping.metrics["F1"] > first.metrics["F1"] and swiping.stage == "refused"
    assert "'right' is below the threshold of 0.8 on continuous input" in swiping.reason
    assert publish(pack_of(*KNOWN, "square", "square"), *held_out).stage == "promoted"


def test_a_stream_counts_once_and_needs_its_truth(site, publish):
    path = as_stream(site.data)
    run = publish(pack_of(*KNOWN), path, path.with_suffix(".truth.csv"))
    assert "(3 of 3 found, 0 false)" in run.reason
    assert len(site.status().versions[0].data) == 3
    path.with_suffix(".truth.csv").unlink()
    run = publish(pack_of(*KNOWN), path.parent)
    assert run.stage == "failed" and "1.truth.csv" in run.reason


def test_a_truth_file_is_put_on_its_streams_clock(site, publish):
    times, points, _ = play()
    path = write_csv(as_stream(site.data), times + 1.8e9, points)
    assert "(3 of 3 found, 0 false)" in publish(pack_of(*KNOWN), path).reason


def test_a_pack_with_y_up_is_scored_on_a_stream_with_y_down(site, publish):
    run = publish(pack_of(*KNOWN).with_y_axis("up"), as_stream(site.data))
    assert "(3 of 3 found, 0 false)" in run.reason
    assert publish(pack_of(*KNOWN), "held-out.yaml", threshold=0).stage == "promoted"  # no change


def test_a_change_needs_continuous_input_unless_the_game_has_a_button(site, publish, strokes):
    trials, more = strokes(*KNOWN, "square"), pack_of(*KNOWN, "square")
    assert "Not tested on continuous input" in publish(pack_of(*KNOWN), trials).reason
    assert (
        "Not tested for false gestures: 'square'. That takes 30 s" in publish(more, trials).reason
    )
    idle = as_ordinary(site.data / "idle", WANDERING[:4], pause=20)
    assert "the held-out data has 1 s" in publish(more, trials, idle).reason
    assert site.status().live == 1
    assert publish(more, trials, strokes_only=True).stage == "promoted"


CHANGES = {
    "an example": lambda pack: pack.add("spiral", SHAPES["spiral"][::-1]),
    "an option": lambda pack: pack.set_options("spiral", size_matters=True),
    "strictness": lambda pack: setattr(pack, "strictness", "strict"),
    "ordinary movement": lambda pack: pack.add_ordinary(stream("right", "left")[1]),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_gesture_that_the_data_lacks_needs_the_publishers_word(
    site, publish, strokes, change
):
    pack, held_out = pack_of(*KNOWN), (strokes("circle", "zigzag"), as_ordinary(site.data))
    assert "not in the held-out data: 'spiral'. Add strokes" in publish(pack, *held_out).reason
    assert "Not tested: 'spiral'" in publish(pack, *held_out, may_be_untested=["spiral"]).reason
    pack.add("circle", SHAPES["circle"] * 2)
    assert publish(pack, *held_out).stage == "promoted"  # the spiral is as it was
    CHANGES[change](pack)
    run = publish(pack, *held_out, may_be_untested=["circle", "zigzag"])
    assert run.stage == "refused" and "'spiral'" in run.reason and "--may-be-untested" in run.reason
    assert publish(pack, as_stream(site.data)).stage == "promoted"


def test_strokes_do_not_show_what_strictness_does_to_a_stream(site, publish, strokes):
    pack, held_out = pack_of(*KNOWN), (strokes(*KNOWN), as_ordinary(site.data))
    publish(pack, *held_out)
    pack.strictness = "strict"
    assert "Add streams or recordings of play that have 'circle'" in publish(pack, *held_out).reason
    assert publish(pack, *held_out, strokes_only=True).stage == "promoted"


def test_a_better_average_does_not_hide_a_gesture_that_broke(site):
    site.publish(3)
    pack = pack_of(*FORMS[1:])
    pack.add("circle", SHAPES["circle"][::-1])
    pack.save(site.data / "traded.yaml")
    run = site.publish("traded")
    assert run.metrics["F1"] > site.status().versions[0].metrics["F1"] and run.stage == "refused"
    assert (
        "'circle' is worse on strokes: 0 of 3 found, 0 false, where version 1 has 3" in run.reason
    )


def measured(digest, seconds=0, **counts):
    """Each gesture's (hits, misses, false), on strokes or on that much continuous input."""
    trial = Trial("continuous input" if seconds else "strokes", seconds=seconds)
    for name, each in counts.items():
        trial.tally.hits[name], trial.tally.misses[name], trial.tally.false_positives[name] = each
    return Measured("pack", {"F1": 0}, {trial.data: trial}, dict.fromkeys(counts, digest))


@pytest.mark.parametrize(
    ("before", "after", "seconds", "promoted"),
    [
        ((3, 0, 0), (2, 1, 0), 0, True),  # one stroke is noise
        ((2, 0, 0), (1, 1, 0), 0, True),
        ((3, 0, 0), (3, 0, 1), 0, True),
        ((50, 0, 0), (46, 4, 0), 0, True),
        ((5, 5, 0), (5, 5, 0), 0, True),  # it was poor already
        ((0, 3, 0), (0, 3, 0), 0, False),  # it changed, and is still never found
        ((1, 0, 0), (0, 1, 0), 0, False),
        ((3, 0, 0), (1, 2, 0), 0, False),
        ((50, 0, 0), (38, 12, 0), 0, False),
        ((7, 3, 0), (5, 5, 0), 0, False),
        ((3, 0, 0), (3, 0, 1), 300, True),
        ((3, 0, 0), (3, 0, 6), 300, False),
        ((0, 0, 0), (0, 0, 6), 3600, True),
    ],
)
def test_noise_is_told_from_a_break(before, after, seconds, promoted):
    old = measured("old", seconds, star=before, other=(160, 40, 0))
    new = measured("new", seconds, star=after, other=(200, 0, 0))
    run = new_run(Order(file="a", held_out=["b"], may_be_untested=["star"], strokes_only=True))
    reasons = list(objections(run, new, Live(1, old)))
    assert ["'star'" in each for each in reasons] == [True] * (not promoted), reasons


def test_a_few_false_gestures_of_each_kind_add_up():
    old, new = (measured("same", 300, **dict.fromkeys(FORMS, (6, 0, n))) for n in (0, 1))
    for each, hits in ((old, 150), (new, 200)):
        each.trials |= measured("same", L=(hits, 200 - hits, 0)).trials
    (reason,) = objections(new_run(Order(file="a", held_out=["b"])), new, Live(1, old))
    assert reason.startswith("It is worse on 5.0 min of continuous input: 30 of 30 found, 5 false")


def test_on_a_real_mouse(data, site, publish):
    person = data / "mouse" / "p43"
    examples = read_person(person).examples

    def takes(part, but=""):
        chosen = (name for name in examples if name != but)
        return examples.with_examples(
            (n, each) for n in chosen for each in examples.examples(n)[part]
        )

    takes(slice(2, 5), but="star").save(site.data / "starless.yaml")
    assert publish(takes(slice(2)), "starless.yaml", person / "streams").stage == "promoted"
    starless, cornered = takes(slice(2), but="star"), takes(slice(2))
    starless.add("star", examples.examples("star")[0].points[::-1])
    cornered.add("corner", SHAPES["L"])  # ordinary movement is full of these
    assert "not in the held-out data: 'star'" in publish(starless, "starless.yaml").reason
    assert "'star' is worse on continuous" in publish(starless, person / "streams").reason
    assert "false gestures: 'corner'" in publish(cornered, "starless.yaml").reason
    run = publish(cornered, "starless.yaml", person / "streams", may_be_untested=["corner"])
    assert run.counts["continuous input"]["corner"].false > 3 and site.status().live == 1


@pytest.mark.parametrize("zipped", [False, True])
def test_empty_held_out_files_are_named_once(site, publish, capsys, zipped):
    folder, names = site.data / "trials", (f"crashed{SUFFIX}", "blank.csv")
    tdg("export", site.data / "held-out.yaml", "--out", folder)
    for name in names:
        (folder / name).touch()
    place = Path(shutil.make_archive(folder, "zip", folder)) if zipped else folder
    assert publish(pack_of(*FORMS), place, strokes_only=True).stage == "promoted"
    printed = capsys.readouterr().out
    assert [printed.count(f"Left out {place / name}: ") for name in names] == [1, 1]


def test_a_classifier_is_judged_label_by_label(site, tmp_path, monkeypatch):
    pytest.importorskip("openvino")
    from tdg_runtime.camera import Classifier

    model = Path(__file__).parent / "stored" / "model-1.zip"

    def publish(labels, **order):
        clips = tmp_path / "clips.npz"
        np.savez(clips, frames=np.zeros((len(labels), 8, 16, 16), np.uint8), label=labels)
        run = new_run(Order(file=str(model), held_out=[str(clips)], **order))
        return Publisher(Repository(site.place, create=True), "waves", run).publish()

    monkeypatch.setattr(Classifier, "classify", lambda *_: ("wave", 1.0))
    waves = ["wave"] * 19
    assert "not in the held-out data: 'no gesture'. Add clips" in publish(waves).reason
    run = publish([*waves, "no gesture"])
    assert (run.stage, run.metrics) == ("refused", {"accuracy": 0.95})
    assert "'no gesture' is below the threshold of 0.8 on clips (0 of 1 found" in run.reason
    assert "accuracy 1.000 on 19 clips" in publish(waves, may_be_untested=["no gesture"]).reason


def test_the_command_takes_the_publishers_word_and_format_1_can_read_the_run(site):
    pack_of(*FORMS, "right", "up").save(site.data / "more.yaml")
    command = site.command("more")
    assert "'up'" in tdg(*command, "--may-be-untested", "right", status=1)
    tdg(*command, "--may-be-untested", "right", "--may-be-untested", "up")
    assert "Not tested: 'right', 'up'" in " ".join(
        tdg("hub", "status", "--hub", site.place).split()
    )
    # Readers of format 1 refuse an order with any field that they do not know.
    stored = Path(__file__).parent / "stored/repository-1/names/spells/runs/1.json"
    served = msgspec.to_builtins(site.status())["runs"][0]
    assert served["order"].keys() == json.loads(stored.read_text())["order"].keys()
