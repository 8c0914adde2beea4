"""Measures, statistics and reports on recordings of play (Taranta 2020, chapter 12)."""

from tdg_runtime.study.measures import (
    Global,
    Relative,
    coverage,
    global_measures,
    relative_measures,
)

__all__ = ["Global", "Relative", "coverage", "global_measures", "relative_measures"]
