"""The games' music and levels, and the study protocols."""

from pathlib import Path

MUSIC, LEVELS, PROTOCOLS = (
    Path(__file__).parent / name for name in ("music", "levels", "protocols")
)
