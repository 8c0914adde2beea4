"""What the matchers compare: a path's directions, shape and proportions."""

import math

from tdg_runtime.arrays import Floats, Singles
from tdg_runtime.compiled import kernel

DIRECTION, POSITION = 0, 1
TRAVEL, EXTENT = 0, 1


@kernel
def describe(
    resampled: Floats,
    direction_weight: float,
    shape_weight: float,
    features: Singles,
    outline: Singles,
) -> None:
    """Describe n + 1 evenly spaced points, whatever their place and size.

    `features` (n, 2, m) gets each step's direction and midpoint. They are scaled so that the
    squared distance between two steps is the whole local cost, because for unit vectors
    `1 - cos` is half of the squared distance.

    `outline` (2, m) gets the distance travelled and the extent along each axis, as unit vectors.
    """
    steps, _, axes = features.shape
    spread = travel_norm = extent_norm = 0.0
    for axis in range(axes):
        low = high = resampled[0, axis]
        centre = travel = 0.0
        for i in range(steps):
            before, after = resampled[i, axis], resampled[i + 1, axis]
            low, high = min(low, after), max(high, after)
            centre += before + after
            travel += abs(after - before)
        centre /= 2 * steps
        for i in range(steps):
            offset = (resampled[i, axis] + resampled[i + 1, axis]) / 2 - centre
            features[i, POSITION, axis] = offset
            spread += offset * offset
        outline[TRAVEL, axis], outline[EXTENT, axis] = travel, high - low
        travel_norm += travel * travel
        extent_norm += (high - low) ** 2
    for axis in range(axes):
        outline[TRAVEL, axis] /= math.sqrt(max(travel_norm, 1e-60))
        outline[EXTENT, axis] /= math.sqrt(max(extent_norm, 1e-60))

    to_shape = math.sqrt(shape_weight * steps / max(spread, 1e-60))
    for i in range(steps):
        squared = 0.0
        for axis in range(axes):
            squared += (resampled[i + 1, axis] - resampled[i, axis]) ** 2
        # A step that folds back on itself has no direction, and rounding must not give it one.
        to_direction = math.sqrt(direction_weight / 2 / max(squared, spread * 1e-14, 1e-60))
        for axis in range(axes):
            features[i, DIRECTION, axis] = (
                resampled[i + 1, axis] - resampled[i, axis]
            ) * to_direction
            features[i, POSITION, axis] *= to_shape
