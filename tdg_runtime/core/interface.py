"""The constants and records that cross the C interface. `tdg.h` is made from this file and `api/`."""

import ctypes
from typing import Any, TypeVar

# What a call returns if it fails. The session is then as it was, and can go on.
ERROR_ARGUMENT = -1
"""A pointer is null, or a number is out of its range."""
ERROR_MEMORY = -2
"""An allocation failed. A pack that was being learned is given up, or an event is lost."""
ERROR_LIMIT = -3
"""A `MOST_` limit would be exceeded."""
ERROR_ORDER = -4
"""The call needs another before it, such as `begin_pack` or `begin_stroke`."""
ERROR_NO_MOVEMENT = -5
"""An example has no usable points, or does not move."""
ERROR_CANNOT_TURN = -6
"""The device's points are not in a plane or in space, so they cannot be turned or mirrored."""
ERROR_INTERNAL = -7
"""A bug in the core. Please report it."""

# Limits
MOST_DIMENSIONS = 512
MOST_EXAMPLES = 20_000
MOST_TEMPLATES = 50_000
"""Templates in one pack. An example makes one for each way that its options allow."""
MOST_POINTS = 100_000
"""Points in one example."""
MOST_ORDINARY = 500_000
"""Points of ordinary movement in one pack."""
MOST_CLASSIFIED = 10_000_000
"""Points in one call."""
MOST_NAME_BYTES = 800
MOST_SOURCES = 256
LARGEST = 1e15
"""A sample with a coordinate this large is skipped as faulty, like one with NaN."""
SHORTEST = 1e-9
"""A path no longer than this has no movement."""
WORST_SCORE = 4.0
"""The highest value that `running_scores` gives."""
ACCEPTED = 0.5
"""The confidence of a score that equals its threshold. Anything less is rejected."""
REST_POINTS = 49
"""Points that `get_guess` gives for the remainder of an unfinished gesture."""

# Devices
DEVICE_POINTER = 0
DEVICE_CONTROLLER = 1
DEVICE_ROTATION = 2
DEVICE_SKELETON = 3
DEVICE_HAND = 4
DEVICE_INERTIAL = 5
DEVICE_GENERIC = 6

# Methods
MATCHER_JACKKNIFE = 0
MATCHER_PENNY_PINCHER = 1
COST_INNER_PRODUCT = 0
COST_EUCLIDEAN = 1
SYNTHESISER_GPSR = 0
SYNTHESISER_WARP = 1
COUNT_RULE_REALISM = 0
COUNT_RULE_SCORES = 1
NEGATIVES_MINCER = 0
NEGATIVES_SPLICE = 1
THRESHOLD_RULE_SPREAD = 0
THRESHOLD_RULE_VKM = 1
SPOTTER_MACHETE = 0
SPOTTER_STEPS = 1
SPOTTER_BOTH = 2
FILTER_EXPONENTIAL = 0
FILTER_DOUBLE_EXPONENTIAL = 1
FILTER_MOVING_AVERAGE = 2
FILTER_KALMAN = 3
FILTER_ONE_EURO = 4

# A pack's strictness: how many times as bad a missed gesture is as a false one
BETA_VERY_STRICT = 0.2
BETA_STRICT = 0.45
BETA_NORMAL = 1.0
BETA_FORGIVING = 2.2
BETA_VERY_FORGIVING = 5.0

# A gesture's options: flags that can be combined
OPTION_ANY_ROTATION = 1
OPTION_ANY_DIRECTION = 2
OPTION_ANY_START = 4
OPTION_EITHER_HAND = 8
OPTION_SIZE_MATTERS = 16
OPTION_HELD = 32
OPTION_NOT_HELD = 64
"""With neither `OPTION_HELD` nor this, the examples decide whether a gesture is a held pose."""

# Kinds of event
EVENT_GESTURE = 0
EVENT_NO_GESTURE = 1
"""A drawing that was rejected. Its gesture is the nearest, or -1 for a tap."""
EVENT_CLOCK_TOO_FAST = 2
"""A source's times run far faster than seconds, as milliseconds do."""
EVENT_CLOCK_TOO_SLOW = 3
EVENT_CLOCKS_APART = 4
"""A source's times are not on the clock that `update` is given."""
EVENT_TAP = 5
"""A single click, sent once no second click has followed, and after its own `EVENT_NO_GESTURE`."""
EVENT_DOUBLE_TAP = 6
EVENT_LONG_PRESS = 7
"""Sent while the pointer is still down. Taps, double taps and long presses have one sample each."""
EVENT_EXAMPLE = 8
"""The drawing that `record` asked for."""
EVENT_NO_EXAMPLE = 9
"""Sent instead of `EVENT_EXAMPLE` if the drawing was only a click."""

Fields = TypeVar("Fields", bound=type[ctypes.Structure])


def _record(cls: Fields) -> Fields:
    """Lay a class's annotated fields out as a C struct of `int64_t` and `double`."""
    kinds: dict[type, Any] = {int: ctypes.c_int64, float: ctypes.c_double}
    cls._fields_ = [(name, kinds[kind]) for name, kind in cls.__annotations__.items()]
    return cls


_record.host_only = True  # type: ignore[attr-defined]


@_record
class Config(ctypes.Structure):
    """How a session works. Fill it with `defaults`, then change what you need.

    The fields from `matcher` on, apart from `slant`, are the settings in docs/api.md.
    """

    device: int
    dimensions: int
    """Coordinates in a point."""
    strokes: int
    """Whether drawings are recognised. `begin_stroke`, `classify` and `rank` need it."""
    streams: int
    """Whether points outside a stroke are searched for gestures."""
    always_join: int
    """Whether a stroke waits for further strokes even if every gesture in the pack has only one."""
    budget: float
    """Seconds that `update` may use in each frame, or infinity."""
    max_backlog: int
    """Samples of one source that may wait for a later frame. Past that, the oldest are dropped."""
    sources: int
    """How many sources are allocated in advance. More are allocated when needed."""
    own_clocks: int
    """Whether each source stamps its samples by a clock of its own."""
    clock: int
    """The address of a `double (*)(void)` that returns seconds, to time the budget; 0 for the
    system's clock.
    """
    matcher: int
    cost: int
    resample_count: int
    band: float
    shape_weight: float
    stretch: float
    corrections: int
    threshold: float
    """0 to learn it."""
    inflation: float
    beta: float
    """0 to use the pack's strictness."""
    synthesiser: int
    count_rule: int
    negatives: int
    filter: int
    smoothing: float
    """-1 to tune it automatically."""
    start_angle: float
    min_size: float
    heading: float
    mirrored: int
    slant: float
    """How far synthetic variants are turned and sheared. 0 is the published method."""
    corner_weight: float
    threshold_rule: int
    spotter: int


@_record
class Match(ctypes.Structure):
    gesture: int
    """Its index in the pack, or -1 for none."""
    example: int
    """The index of the nearest example among the gesture's."""
    score: float
    """0 for exactly the shape of an example. Higher is less alike."""
    confidence: float
    """From 0 to 1. It does not depend on the other gestures' scores."""
    threshold: float
    """The worst score that is accepted."""
    skipped: int
    """Points left out for being NaN or infinite."""


@_record
class Event(ctypes.Structure):
    """`gesture`, `example`, `score` and `confidence` mean the same as in a match."""

    kind: int
    source: int
    gesture: int
    example: int
    score: float
    confidence: float
    drawn: int
    """1 for strokes, and 0 for a stretch of continuous input."""
    count: int
    """The number of its samples, which `event_samples` copies."""
    breaks: int
    """How many strokes it has after the first."""
    offset: float
    """With `EVENT_CLOCKS_APART`, the seconds by which the samples are ahead."""


@_record
class Measures(ctypes.Structure):
    """How a gesture was made."""

    x: float
    y: float
    """The middle of its bounding box, in its first two coordinates."""
    size: float
    """The diagonal of that box."""
    angle: float
    """Degrees by which it is turned from its example: from x towards y, or in 3D z towards x."""
    speed: float
    """The length of its path over its time, or 0 if it took none."""
    neatness: float
    """From 0 to 1, where 1 is exactly the shape of an example. Strictness does not affect it."""
    seconds: float


@_record
class Guess(ctypes.Structure):
    """What an unfinished movement may become."""

    gesture: int
    share: float
    """How much of its path has been covered, from 0 to 1."""
    confidence: float
    rest: int
    """Points written to `get_guess`'s `rest`: `REST_POINTS` for plain 2D or 3D input, otherwise 0."""


@_record
class Stats(ctypes.Structure):
    backlog: int
    """Samples that wait for a later frame."""
    dropped: int
    """Samples lost so far because too many waited."""
    skipped: int
    """Samples left out so far for being NaN or infinite."""
    sources: int
    drawings: int
    """How many hands have a drawing that waits for another stroke."""
    learning: int
    """1 while a swap or a confirmation has not yet taken effect."""
    generation: int
    """Goes up by one each time a newly learned pack takes effect. Gestures' indices may then change."""


@_record
class Size(ctypes.Structure):
    """The size of an example, for `example_samples`."""

    count: int
    breaks: int
    timed: int
