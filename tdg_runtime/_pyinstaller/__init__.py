"""Tells PyInstaller what a frozen program needs of this package."""

from pathlib import Path


def hook_folders() -> list[str]:
    return [str(Path(__file__).parent)]
