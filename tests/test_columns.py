"""Which columns are the time and the coordinates, in files as apps write them."""

import tracemalloc
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from tdg_runtime import FileError, GesturePack, InputError
from tdg_runtime.evaluation.dataset import read_stream
from tdg_runtime.exchange.importing import Importer
from tdg_runtime.formats.layout import ColumnChoices
from tdg_runtime.formats.streams import read_samples
from tdg_runtime.formats.truth import read_truth

ROWS = np.arange(60)
T = ROWS / 50
X, Y, Z, A, B, C = (np.sin(T * (3 + i) + 2 * i).round(4) * (i + 1) for i in range(6))
SWIPE, ZERO, HELD = ROWS * 7.5, ROWS * 0, (ROWS > 9) * 1
LENGTH = np.sqrt(X**2 + Y**2 + Z**2).round(3)
EPOCH = 1_790_000_000
LATE = datetime(2026, 10, 1, 23, 59, 59, 500_000, UTC)
DATES = [LATE + timedelta(seconds=t) for t in T]


def text_of(header, *columns, separator=","):
    rows = (separator.join(map(str, row)) for row in zip(*columns, strict=True))
    return "".join(line + "\n" for line in [header] * bool(header) + list(rows))


@pytest.fixture
def write(tmp_path):
    def write(text, name="wave1.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def example_in(path, device=None, **choices):
    pack = Importer(device=device, columns=ColumnChoices(**choices)).take([path])
    (example,) = pack.examples("wave")
    return example


def assert_reads_as(path, *coordinates, timed=True):
    example = example_in(path)
    np.testing.assert_allclose(example.points, np.c_[coordinates])
    assert bool(example.times) == timed
    if timed:
        times, points = read_samples(path)
        np.testing.assert_allclose(points, example.points)
        np.testing.assert_allclose([example.clock, times - times[0]], [T, T], atol=2e-5)


@pytest.mark.parametrize("start", [0, 4321, EPOCH])
@pytest.mark.parametrize("per_second", [1, 10**3, 10**6, 10**9])
def test_any_name_unit_and_start_give_the_same_seconds(write, per_second, start):
    times = T + start if per_second == 1 else ROWS * per_second // 50 + start * per_second
    names = "t,timestamp,TimeMs,millis,elapsed,time_us,client timestamp,Time (s),# t,Zeit"
    for name in names.split(","):
        assert_reads_as(write(text_of(f"{name},x,y", times, X, Y)), X, Y)


@pytest.mark.parametrize(
    "times",
    [
        [each.isoformat() for each in DATES],
        [each.strftime("%Y-%m-%d %H:%M:%S.%f000Z") for each in DATES],
        [each.strftime("%d/%m/%Y %H:%M:%S.%f") for each in DATES],
        [each.strftime("%H:%M:%S:%f")[:-3] for each in DATES],
        [f"0 days 00:00:{t:09.6f}" for t in T],
        639_260_000_000_000_000 + ROWS * 200_000,  # DateTime.Now.Ticks
    ],
    ids=lambda times: str(times[1]),
)
def test_dates_and_times_of_day(write, times):
    assert_reads_as(write(text_of("when,x,y", times, X, Y)), X, Y)


LAYOUTS = {
    "t,tRel,x,y,z,alpha,beta,gamma": (
        (EPOCH * 1000 + ROWS * 20, ROWS * 20, X, Y, Z, A, B, ZERO),
        (X, Y, Z, A, B, ZERO),
    ),
    "time,seconds_elapsed,z,y,x": (([1.79e18] * 60, T, Z, Y, X), (X, Y, Z)),
    "Unnamed: 0,t,x,y,stroke_id,pressed": ((ROWS, T, X, Y, ZERO, HELD), (X, Y)),
    "k,t,x,y,down,size": ((ROWS, T, X, Y, HELD, ZERO + 0.5), (X, Y)),
    "time,gFx,gFy,gFz,TgF": ((T, X, Y, Z, LENGTH), (X, Y, Z)),
    '"Time (s)","Rate x (rad/s)","Rate y (rad/s)","Rate z (rad/s)","Betrag (rad/s)"': (
        ([f"{t:.9E}" for t in T], X, Y, Z, LENGTH),
        (X, Y, Z),
    ),
    "record timestamp,client timestamp,button,state,x,y": (
        (T, T, ["NoButton"] * 30 + ["Left"] * 30, ["Move"] * 30 + ["Drag"] * 30, X, Y),
        (X, Y),
    ),
    "frameCount,deltaTime,realtime,pos.x,pos.y,pos.z,isTracked": (
        (ROWS + 900, 0.02 + X / 1e3, T + 15, [f"({x}" for x in X], Y, [f"{z})" for z in Z], HELD),
        (X, Y, Z),
    ),
    "t,thumb,index,middle": ((T, X, Y, Z), (X, Y, Z)),
    "t,x,y,z": ((T, SWIPE, ZERO, ZERO), (SWIPE, ZERO, ZERO)),
    "t,j0x,j0y,j0z,j1x,j1y,j1z": ((T, ROWS, Y, Z, *[ZERO] * 3), (ROWS, Y, Z, *[ZERO] * 3)),
    "t,c0,c1,c2,c3": ((T, ROWS, ZERO, HELD, X), (ROWS, ZERO, HELD, X)),
    "": ((T, X, Y, Z, LENGTH), (X, Y, Z)),
    ",0,1,2": ((ROWS, T, X, Y), (X, Y)),
}


@pytest.mark.parametrize("header", LAYOUTS)
def test_layouts(write, header):
    columns, coordinates = LAYOUTS[header]
    assert_reads_as(write(text_of(header, *columns)), *coordinates)


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
def test_no_header(write, separator):
    assert_reads_as(write(text_of("", T, X, Y, separator=separator)), X, Y)
    assert_reads_as(write(text_of("", X, Y, ROWS * 20, separator=separator)), X, Y)
    assert_reads_as(write(text_of("", X, Y, Z, separator=separator)), X, Y, Z, timed=False)


@pytest.mark.parametrize("header", ["", "x,y", "left,top"])
@pytest.mark.parametrize("along", [ROWS, SWIPE, T])
def test_a_steady_swipe_is_no_clock(write, header, along):
    assert_reads_as(write(text_of(header, along, ZERO)), along, ZERO, timed=False)


@pytest.mark.parametrize("header", ["", "forward,up,side"])
def test_files_of_one_set_are_read_alike(write, tmp_path, header):
    write(text_of(header, T, Y, Z), "swipe1.csv")  # by itself, it has a clock
    write(text_of(header, X, ZERO, HELD), "wave1.csv")
    pack = Importer().take([tmp_path])
    np.testing.assert_array_equal(pack.examples("swipe")[0].points, np.c_[T, Y, Z])
    np.testing.assert_array_equal(pack.examples("wave")[0].points, np.c_[X, ZERO, HELD])


def test_a_set_shares_its_order_of_coordinates_but_not_an_impossible_unit(write, tmp_path):
    write(text_of("t,ax,ay", T, X, Y), "wave1.csv")
    write(text_of("t,ax,ay", ROWS * 20, X, Y), "wave2.csv")
    write(text_of("t,ay,ax", T, Y, X), "wave3.csv")
    for example in Importer().take([tmp_path]).examples("wave"):
        np.testing.assert_allclose(np.c_[example.clock, example.points], np.c_[T, X, Y])


@pytest.mark.parametrize(
    ("text", "doubt", "choices", "expected"),
    [
        (text_of("x,y,tilt", X, Y, Z), "'tilt'", {"coordinates": "y,3"}, np.c_[Y, Z]),
        (text_of("x,y,tilt", X, Y, Z), "'tilt'", {"device": "pointer"}, np.c_[X, Y]),
        (text_of("x,y,depth", X, Y, T), "'depth'", {"device": "generic"}, np.c_[X, Y, T]),
        (text_of("x,y,z,heat", X, Y, Z, A), "'heat'", {"coordinates": "x,y,z"}, np.c_[X, Y, Z]),
        (text_of("", T, SWIPE, ZERO), "'1'", {"time": "1"}, np.c_[SWIPE, ZERO]),
        (text_of("", T, SWIPE, ZERO), "'1'", {"time": "none"}, np.c_[T, SWIPE, ZERO]),
        (text_of("", T**2, X, Y), "'1'", {"time": "none"}, np.c_[T**2, X, Y]),
        (text_of("t,x,y", T[::-1], X, Y), "'t'", {"time": "none"}, np.c_[X, Y]),
        (
            text_of("x,y,hand", X, Y, ["left"] * 30 + ["right"] * 30),
            "'hand'",
            {"label": "none"},
            np.c_[X, Y],
        ),
    ],
    ids=lambda value: value[:9] if isinstance(value, str) else "",
)
def test_a_column_in_doubt_is_named_and_can_be_settled(write, text, doubt, choices, expected):
    with pytest.raises(FileError, match=rf"wave1\.csv: .*{doubt}.* [Gg]ive --"):
        example_in(write(text))
    np.testing.assert_array_equal(example_in(write(text), **choices).points, expected)


def test_a_clock_that_steps_by_one_needs_its_unit(write):
    rows = np.arange(600)
    path = write(text_of("t,x,y", rows, np.sin(rows), np.cos(rows)))
    with pytest.raises(FileError, match=r"'t' steps by 1.*--time-unit"):
        read_samples(path)
    assert read_samples(path, ColumnChoices(time_unit="1/60")).times[60] == pytest.approx(1)
    with pytest.raises(InputError, match="'hours'"):
        read_samples(path, ColumnChoices(time_unit="hours"))
    with pytest.raises(FileError, match="no column 'tt'"):
        read_samples(path, ColumnChoices(time="tt"))


def test_whole_seconds_are_too_coarse_for_a_stream(write):
    path = write(text_of("timestamp,x,y", EPOCH + ROWS // 20, X, Y))
    assert example_in(path).times is None
    with pytest.raises(FileError, match="too coarse"):
        read_samples(path)


def test_a_pointer_never_has_three_coordinates(write):
    flat = write(text_of("t,x,y,z,force", T, X, Y, ZERO, A))
    assert read_stream(flat, GesturePack.builtin("town")).points.shape == (60, 2)
    with pytest.raises(FileError, match="pointer has two"):
        example_in(write(text_of("t,x,y,z", T, X, Y, Z)), "pointer")


def test_missing_values_are_dropouts(write):
    _, points = read_samples(write("t,x,y\n0,1,2\n0.1,NA,NA\n0.2,#N/A,null\n0.3,3,4\n"))
    np.testing.assert_array_equal(points, [[1, 2], [np.nan] * 2, [np.nan] * 2, [3, 4]])


@pytest.mark.parametrize("style", ["{:.3f}", "{:.0f}"])
def test_a_file_cut_anywhere_in_its_last_row_gives_no_false_point(write, style):
    xs, ys = ([style.format(each) for each in 400 + 9 * axis] for axis in (X, Y))
    text = text_of("t,x,y", T, xs, ys)
    whole = read_samples(write(text)).points
    for lost in range(2, len(text.splitlines()[-1]) + 2):
        np.testing.assert_array_equal(read_samples(write(text[:-lost])).points, whole[:-1])
    np.testing.assert_array_equal(read_samples(write(text[:-1])).points, whole)


def test_three_decimals_after_a_comma(write):
    times = [f"{20.002 + t:.3f}".replace(".", ",") for t in T]
    assert_reads_as(write(text_of("t;x;y", times, ROWS, HELD, separator=";")), ROWS, HELD)
    with pytest.raises(FileError, match="thousands"):
        read_samples(write("t;x;y\n20,002;1,200;5\n20,022;990;5\n"))


def test_a_coordinate_with_grouped_thousands_is_not_taken_for_remarks(write):
    with pytest.raises(FileError, match=r"'1,200.5' in column 'left'"):
        read_samples(write("t;left;top\n0;1,200.5;5\n0.1;1,300.5;6\n"))


@pytest.mark.parametrize("ends", ["1,2", "1000,2000", f"{EPOCH + 1},{EPOCH + 2}"])
def test_truth_is_put_on_its_streams_clock(write, ends):
    times = EPOCH + np.arange(5.0)
    (row,) = read_truth(write(f"gesture,start,end,kind\nL,{ends},gesture\n"), times)
    assert (row.start, row.end) == (EPOCH + 1, EPOCH + 2)
    with pytest.raises(FileError, match="one clock"):
        read_truth(write("gesture,start,end,kind\nL,70,71,gesture\n"), times)


def test_random_layouts_read_as_they_were_written(write):
    rng = np.random.default_rng(0)
    for _ in range(60):
        rate, per_second = rng.choice([20, 60, 144, 400]), rng.choice([1, 1e3, 1e6, 1e9])
        times = (ROWS + rng.uniform(-0.1, 0.1, 60)) / rate
        axes = [[X, SWIPE, ROWS][rng.integers(3)], *rng.permutation([Y, ZERO, HELD, T])[:2]]
        columns = dict(zip("xyz", axes, strict=True))
        columns["timestamp"] = (times + rng.choice([1, EPOCH])) * per_second
        extras = {"Unnamed: 0": ROWS, "trigger": HELD, "user": ["ann"] * 60, "accuracy": ZERO + 3}
        columns |= {name: each for name, each in extras.items() if rng.random() < 0.5}
        names, separator = rng.permutation(list(columns)), rng.choice(list(",;\t|"))
        text = text_of(separator.join(names), *map(columns.get, names), separator=separator)
        example = example_in(write(text.replace(".", ",") if separator == ";" else text))
        np.testing.assert_allclose(example.points, np.transpose(axes))
        np.testing.assert_allclose(example.clock, times - times[0], atol=1e-5)


@pytest.mark.parametrize("row", ["{:.3f},{},{}", '{:.3f},{},{},1,"a\nb"'])
def test_a_long_file_takes_under_five_times_its_size(write, row):
    count, header = 200_000, "t,x,y" + ",pressed,remark" * ("a" in row)
    lines = (row.format(i / 100, i % 900, i % 700) for i in range(count))
    path = write("\n".join([header, *lines, ""]))
    tracemalloc.start()
    try:
        times, points = read_samples(path)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 5 * path.stat().st_size
    rows = np.arange(count)
    np.testing.assert_array_equal(np.c_[times, points], np.c_[rows / 100, rows % 900, rows % 700])


def test_a_bad_cell_far_into_a_file_is_named_by_its_line(write):
    lines = [f"{i / 100},{i % 900},{'oops' if i == 30_000 else 5}\n" for i in range(40_000)]
    with pytest.raises(FileError, match="line 30002: 'oops' in column 'y'"):
        read_samples(write("".join(["t,x,y\n", *lines])))
