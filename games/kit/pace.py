"""How long a gesture takes a person, so that a game can suit itself to any pack."""

from functools import lru_cache

import numpy as np

from tdg_games.kit.paths import length_of
from tdg_runtime import Example

# Seconds to draw a length equal to the diagonal of the gesture's bounding box. In play, the people
# of the `mouse` set take 0.73 to 1.0. `python -m benchmarks DATA bot_skills` measures it.
USUAL_PACE = 0.8
LIFT = 0.3  # seconds between two strokes


@lru_cache(maxsize=4096)
def diagonals(example: Example) -> float:
    """The length of its strokes, over the diagonal of its box."""
    length = sum(map(length_of, example.strokes))
    return float(length / np.hypot(*np.ptp(example.points, axis=0)))


def usual_seconds(example: Example) -> float:
    return USUAL_PACE * diagonals(example) + LIFT * (len(example.strokes) - 1)
