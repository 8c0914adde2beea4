"""Smooth, round-ended strokes, which pygame.draw does not offer."""

from functools import lru_cache
from typing import Any

import numpy as np
import pygame

from tdg_runtime.arrays import Floats
from tdg_runtime.packs.examples import Points
from tdg_runtime.packs.geometry import arcs_of

Color = pygame.Color | str | tuple[int, int, int]
_MOST_DABS = 3000  # a stroke is stamped as small discs ("dabs"); this bounds the cost of a long one
_FINENESS = 2  # dabs are cached in steps of half a pixel, in radius and in position


def draw_stroke(
    surface: pygame.Surface,
    points: Points,
    color: Color,
    width: float | Floats = 6,
    *,
    glow: bool = False,
) -> pygame.Rect:
    """Draw an anti-aliased line through (n, 2) points, and return the area touched.

    `width` is one number, or one for each point. `glow` adds a halo that shows on dark ground.
    """
    path = np.asarray(points, np.float64).reshape(-1, 2)
    if not len(path):
        return pygame.Rect(0, 0, 0, 0)
    radii = np.broadcast_to(np.divide(width, 2), len(path))
    arcs = arcs_of(path)
    red, green, blue, _ = pygame.Color(color)
    reach = float(radii.max())
    if glow:
        _stamp(surface, path, arcs, radii * 3, max(reach * 1.1, 2), (red, green, blue), soft=True)
    _stamp(surface, path, arcs, radii, max(reach * 0.55, 1.2), (red, green, blue), soft=False)
    margin = reach * (3 if glow else 1) + 2
    corner, size = path.min(axis=0) - margin, np.ptp(path, axis=0) + 2 * margin
    return pygame.Rect(*corner.tolist(), *size.tolist()).clip(surface.get_rect())


def _stamp(
    surface: pygame.Surface,
    path: Floats,
    arcs: Floats,
    radii: Floats,
    spacing: float,
    color: tuple[int, int, int],
    soft: bool,
) -> None:
    along = np.linspace(0, arcs[-1], min(int(arcs[-1] / spacing) + 2, _MOST_DABS))
    x, y, radius = (
        np.rint(np.interp(along, arcs, values) * _FINENESS).astype(int)
        for values in (*path.T, radii)
    )
    (left, x_phase), (top, y_phase) = np.divmod(x, _FINENESS), np.divmod(y, _FINENESS)
    kinds = ((radius * _FINENESS + x_phase) * _FINENESS + y_phase).tolist()
    dabs = {kind: _dab(kind, color, soft) for kind in set(kinds)}
    half = radius // _FINENESS + 2
    corners = zip((left - half).tolist(), (top - half).tolist(), strict=True)
    blend = pygame.BLEND_RGBA_MAX if soft else 0
    placed: list[Any] = [
        (dabs[kind], corner, None, blend) for kind, corner in zip(kinds, corners, strict=True)
    ]
    surface.blits(placed, False)


@lru_cache(maxsize=4096)
def _dab(kind: int, color: tuple[int, int, int], soft: bool) -> pygame.Surface:
    radius, phases = divmod(kind, _FINENESS**2)
    x_phase, y_phase = divmod(phases, _FINENESS)
    half = radius // _FINENESS + 2
    pixels = np.arange(-half, half + 1)
    distance = np.hypot(pixels[:, None] - x_phase / _FINENESS, pixels - y_phase / _FINENESS)
    dab = pygame.Surface(distance.shape, pygame.SRCALPHA)
    if soft:
        light = np.clip(1 - distance * _FINENESS / max(radius, 1), 0, 1) * 0.6
        pygame.surfarray.pixels3d(dab)[:] = light[..., None] * color
        pygame.surfarray.pixels_alpha(dab)[:] = light * 255
    else:
        dab.fill(color)
        cover = np.clip(radius / _FINENESS + 0.4 - distance, 0, min(radius, 1))
        pygame.surfarray.pixels_alpha(dab)[:] = cover * 255
    return dab
