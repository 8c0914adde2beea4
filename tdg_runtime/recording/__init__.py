"""Recordings of play: every sample, prompt and stroke. docs/formats.md describes the format."""

from tdg_runtime.recording.reader import (
    SUFFIX,
    EmptyRecording,
    Recording,
    find_recordings,
    load_recordings,
)
from tdg_runtime.recording.records import (
    Body,
    Display,
    Enabled,
    End,
    Found,
    Gap,
    Header,
    Prompt,
    PromptEnd,
    Sample,
    Stroke,
    Turn,
    Verdict,
)
from tdg_runtime.recording.review import NEEDS_REVIEW, Label, Mark, Review
from tdg_runtime.recording.sheet import SCALES, SHEET, Sheet
from tdg_runtime.recording.writer import Recorder, default_folder, prepare_folder

__all__ = [
    "NEEDS_REVIEW",
    "SCALES",
    "SHEET",
    "SUFFIX",
    "Body",
    "Display",
    "EmptyRecording",
    "Enabled",
    "End",
    "Found",
    "Gap",
    "Header",
    "Label",
    "Mark",
    "Prompt",
    "PromptEnd",
    "Recorder",
    "Recording",
    "Review",
    "Sample",
    "Sheet",
    "Stroke",
    "Turn",
    "Verdict",
    "default_folder",
    "find_recordings",
    "load_recordings",
    "prepare_folder",
]
