"""What the matchers compare: a path's directions, shape, proportions, posture and size."""

import math

from tdg_runtime.arrays import Floats, Singles
from tdg_runtime.compiled import kernel
from tdg_runtime.space.kernels import REFERENCE, heading_of, turn

DIRECTION, POSITION = 0, 1
TRAVEL, EXTENT, POSTURE, SIZE, SLACK = range(5)
DIRECTION_WEIGHT, SHAPE_WEIGHT, STRETCH, POSTURE_WEIGHT, COMPASS = range(5)
FLATTEST = 0.5  # of its longest side; a flatter path is stretched no further


@kernel
def describe(resampled: Floats, lens: Floats, features: Singles, outline: Singles) -> None:
    """Describe n + 1 evenly spaced points, whatever their place and size. They are overwritten.

    `features` (n, 2, m) gets each step's direction and midpoint. They are scaled so that the
    squared distance between two steps is the whole local cost, because for unit vectors
    `1 - cos` is half of the squared distance.

    `outline` (5, m) gets the distance travelled and the extent along each axis, as unit vectors; a
    body's mean posture; and the logarithm of the path's size, which for a body is over its own.
    """
    steps, _, axes = features.shape
    compass = lens[COMPASS:]
    if len(compass) > REFERENCE:
        turn(resampled, compass, -heading_of(resampled, compass))
    spread = widest = travel_norm = extent_norm = body = 0.0
    for axis in range(axes):
        low = high = resampled[0, axis]
        centre = travel = variance = 0.0
        for i in range(steps):
            before, after = resampled[i, axis], resampled[i + 1, axis]
            low, high = min(low, after), max(high, after)
            centre += before + after
            travel += abs(after - before)
        centre /= 2 * steps
        for i in range(steps):
            offset = (resampled[i, axis] + resampled[i + 1, axis]) / 2 - centre
            features[i, POSITION, axis] = offset
            variance += offset * offset
        outline[TRAVEL, axis], outline[EXTENT, axis] = travel, high - low
        outline[POSTURE, axis] = centre if axis >= 3 and lens[POSTURE_WEIGHT] else 0.0
        outline[SLACK, axis] = math.sqrt(variance)  # kept here for a moment
        spread, widest = spread + variance, max(widest, variance)
        travel_norm += travel * travel
        extent_norm += (high - low) ** 2
        body += outline[POSTURE, axis] ** 2
    outline[SIZE, 0] = math.log(max(spread / steps / (body or 1.0), 1e-60)) / 2
    to_travel, to_extent = (
        1 / math.sqrt(max(travel_norm, 1e-60)),
        1 / math.sqrt(max(extent_norm, 1e-60)),
    )
    to_posture = math.sqrt(lens[POSTURE_WEIGHT] / max(body, 1e-60))
    for axis in range(axes):
        outline[TRAVEL, axis] *= to_travel
        outline[EXTENT, axis] *= to_extent
        outline[POSTURE, axis] *= to_posture
    if lens[STRETCH] and widest:
        spread = 0.0
        for axis in range(axes):
            scale = max(outline[SLACK, axis] / math.sqrt(widest), FLATTEST) ** -lens[STRETCH]
            spread += (outline[SLACK, axis] * scale) ** 2
            resampled[steps, axis] *= scale
            for i in range(steps):
                resampled[i, axis] *= scale
                features[i, POSITION, axis] *= scale

    to_shape = math.sqrt(lens[SHAPE_WEIGHT] * steps / max(spread, 1e-60))
    for i in range(steps):
        squared = 0.0
        for axis in range(axes):
            squared += (resampled[i + 1, axis] - resampled[i, axis]) ** 2
        # A step that folds back on itself has no direction, and rounding must not give it one.
        to_direction = math.sqrt(lens[DIRECTION_WEIGHT] / 2 / max(squared, spread * 1e-14, 1e-60))
        for axis in range(axes):
            features[i, DIRECTION, axis] = (
                resampled[i + 1, axis] - resampled[i, axis]
            ) * to_direction
            features[i, POSITION, axis] *= to_shape
