"""A participant's answers in a study, and how far they have got."""

from pathlib import Path
from typing import Literal

import msgspec

from tdg_runtime.formats.files import read_document, write_document

SHEET = "sheet.tdg-study.json"
VERSION = 2
SCALES = (
    "mental demand",
    "physical demand",
    "temporal demand",
    "performance",
    "effort",
    "frustration",
)


class Sheet(msgspec.Struct, kw_only=True):
    format: Literal["tdg-study"] = "tdg-study"
    version: int = VERSION
    study: str
    participant: str
    synthetic: bool
    order: list[str]
    """Of the conditions."""
    group: str | None = None
    """In a study between participants."""
    answers: dict[str, str | float] = {}
    """To the opening questions."""
    practised: list[str] = []
    workload: dict[str, dict[str, float]] = {}
    """For each condition, NASA-TLX's `SCALES`, from 0 to 100."""
    after: dict[str, dict[str, str | float]] = {}
    """For each condition, the answers to the study's own questions."""
    scales: dict[str, tuple[int, int]] = {}
    """The least and the most, for each of those questions that is a rating scale."""

    @classmethod
    def load(cls, path: Path) -> "Sheet":
        return read_document(path, "study sheet", cls, VERSION)

    def save(self, path: Path) -> None:
        write_document(path, msgspec.structs.replace(self, version=VERSION))
