"""The recognition pipeline, from raw examples to events. It imports nothing else of ours.

It is plain Python that `toolchain/` compiles ahead of time, so it keeps to a subset of the language, which
docs/core.md describes. Chapter and equation numbers are those of Taranta's *The Dollar General* (2020). The
data sets that comments name, such as `mmg`, are listed in docs/figures.md.

Terms used throughout:

- sample: a device's raw coordinates. A *point* is a sample converted for comparison by `Space`.
- arc: a position on a path, given as the distance travelled along it.
- template: an example in one of the *ways* (turned, mirrored, reversed...) its gesture allows.
- block: 16 templates that are processed together, one in each *lane*.
- score: how much a path differs from a template, so lower is better. A *ratio* is a score divided
  by its threshold.
- drawing: one or more strokes with a known start and end. A *stream* is continuous input.
- chord: a gesture made by several fingers at once, such as a pinch.
"""
