"""What a repository keeps, and what the hub's API takes and gives."""

import os
import re
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from tdg_runtime.errors import InputError, TDGError
from tdg_runtime.formats.files import data_folder

FORMAT = 1
LARGEST = 128 * 2**20  # bytes of a version, or of an upload
LOST_AFTER = 120  # seconds without a heartbeat after which a run counts as failed
Kind = Literal["pack", "detector", "classifier"]
Digest = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]
Stage = Literal[
    "queued",
    "training",
    "converting",
    "verifying",
    "storing",
    "promoted",
    "unchanged",
    "refused",
    "failed",
]
ENDINGS = ("promoted", "unchanged", "refused", "failed")


class HubError(TDGError):
    """The hub or its storage cannot be reached, or gave a bad answer."""


class Missing(HubError):
    pass


class Stored(Struct, kw_only=True):
    version: int = FORMAT
    """The version of the record's format."""


class Version(Stored, kw_only=True):
    number: int
    kind: Kind
    sha256: Digest
    size: Annotated[int, Meta(ge=0, le=LARGEST)]
    created: float
    metrics: dict[str, float]
    data: dict[str, str]
    """The digest of each file or folder that it was made from or verified on."""
    settings: dict[str, Any]
    measured: str = ""
    """What it was tested on and what it was not, in sentences."""


class Change(Stored, kw_only=True):
    """A promotion or a rollback. The last one says what is live."""

    serial: int
    time: float
    reason: str
    stack: Annotated[list[int], Meta(min_length=1)]
    """The live version is last, after those that a rollback would return to."""


class StoredOrder(Struct, kw_only=True, forbid_unknown_fields=True):
    """What to publish: a `file` or an `upload` as it is, or something to `train` on `data`.

    Readers of format 1 refuse unknown fields here, so add new ones to `Order` and `Run` instead.
    """

    file: str | None = None
    upload: Digest | None = None
    train: Kind | None = None
    data: list[str] = []
    held_out: Annotated[list[str], Meta(min_length=1)]
    threshold: Annotated[float, Meta(ge=0, le=1)] = 0.8
    settings: dict[str, Any] = {}
    may_drop_gestures: bool = False
    gpu: bool = False

    def __post_init__(self) -> None:
        if sum(map(bool, (self.file, self.upload, self.train))) != 1 or bool(self.train) != bool(
            self.data
        ):
            raise InputError("Give either one file, or what to train and its data.")


class Order(StoredOrder, kw_only=True):
    may_be_untested: list[str] = []
    """Gestures that may go live though the held-out data does not test them."""
    strokes_only: bool = False
    """The game never searches continuous input, so none is needed to test a pack."""


class Counts(Struct, frozen=True):
    hits: int = 0
    misses: int = 0
    false: int = 0


class Run(Stored, kw_only=True):
    id: str
    order: StoredOrder
    may_be_untested: list[str] = []
    strokes_only: bool = False
    stage: Stage = "queued"
    reason: str = ""
    metrics: dict[str, float] = {}
    counts: dict[str, dict[str, Counts]] = {}
    """By the kind of held-out data, such as "strokes", and then by gesture."""
    number: int | None = None
    """The version that it made."""
    updated: float = 0.0


class Device(Stored, kw_only=True):
    id: str = ""
    number: Annotated[int, Meta(ge=1, le=10**9)]
    trouble: Annotated[str, Meta(max_length=500)] = ""
    seen: float = 0.0


class Status(Struct, kw_only=True):
    name: str
    live: int | None
    changes: list[Change]
    versions: list[Version]
    runs: list[Run]
    devices: list[Device]


def checked(name: str) -> str:
    """Return `name`, or raise unless it is safe in a path, a URL and a Kubernetes label."""
    if not re.fullmatch(r"[a-z0-9]([a-z0-9_-]{0,58}[a-z0-9])?", name):
        raise InputError(
            f"{name!r} cannot be a name in a hub. Use up to 60 small letters, digits, - and _."
        )
    return name


def default_hub() -> str:
    return os.environ.get("TDG_HUB") or str(data_folder() / "hub")
