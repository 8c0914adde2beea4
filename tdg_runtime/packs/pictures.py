"""Projects any device's example to 2D lines, for drawing."""

import math

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.packs.devices import places as places_of
from tdg_runtime.packs.examples import Example
from tdg_runtime.packs.pack import GesturePack

MOST_TRACKS = 3  # joints or coordinates whose paths are drawn
TILT = 0.3  # radians by which the view of 3D input looks down


def project(pack: GesturePack, example: Example, turn: float = 0.5) -> list[Floats]:
    """(n, 2) lines with y down: a 2D example's strokes, or else the paths that move most.

    3D input is turned by `turn` radians about the vertical. A body's joints are added as lines of
    one point.
    """
    points, upwards = example.points, -1 if pack.y_axis == "up" else 1
    if points.shape[1] == 2:
        return [stroke * (1, upwards) for stroke in example.strokes]
    places = places_of(pack.device, points)
    if places is None:  # a plot of each coordinate against time
        along = np.linspace(0, 1.5 * np.ptp(points), len(points))
        tracks = [np.column_stack([along, -values]) for values in points.T]
    else:
        x, y, z = places.T
        across = x * math.cos(turn) + z * math.sin(turn)
        depth = z * math.cos(turn) - x * math.sin(turn)
        tracks = list(
            np.stack([across, y * upwards * math.cos(TILT) - depth * math.sin(TILT)], axis=-1)
        )
    reaches = [float(np.ptp(track, axis=0).sum()) for track in tracks]
    lines: list[Floats] = []
    for i in np.argsort(reaches)[::-1]:
        # A wrist follows its hand, and would only blur the picture.
        apart = all(np.hypot(*(tracks[i] - line).T).mean() > 0.25 * reaches[i] for line in lines)
        if len(lines) < MOST_TRACKS and reaches[i] >= 0.45 * max(reaches) and apart:
            lines.append(tracks[i])
    body = places is not None and len(tracks) > MOST_TRACKS
    return lines + [track[:1] for track in tracks if body]


def fit_lines(lines: list[Floats], box: tuple[float, float, float, float]) -> list[Floats]:
    """Scale and move lines together to fill (left, top, width, height), keeping their proportions."""
    joined, corner, size = np.concatenate(lines), np.array(box[:2]), np.array(box[2:])
    low, high = joined.min(axis=0), joined.max(axis=0)
    scale = 1 / max(float(np.max((high - low) / size)), 1e-30)
    return [(line - (low + high) / 2) * scale + corner + size / 2 for line in lines]


def arrowhead(line: Floats, size: float) -> Floats:
    """The three points of a chevron at a line's end."""
    away = np.linalg.norm(line - line[-1], axis=1)
    far = np.flatnonzero(away >= size)
    behind = int(far[-1] if len(far) else away.argmax())
    back = (line[behind] - line[-1]) / max(away[behind], 1e-30) * size
    side = np.array([-back[1], back[0]]) * 0.6
    return np.array([line[-1] + back + side, line[-1], line[-1] + back - side])
