"""Stores versions in a folder or a bucket.

The records that decide what is live are numbered, created atomically and never changed. So no locks
are needed: if two writers want the same number, one fails and tries again.
"""

import hashlib
import itertools
import re
import time
from collections.abc import Container, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TypeVar

from msgspec import structs

from tdg_runtime.errors import InputError, needing
from tdg_runtime.formats.files import as_document, make_folder, parse_document
from tdg_runtime.hub.records import (
    ENDINGS,
    FORMAT,
    LARGEST,
    LOST_AFTER,
    Change,
    Device,
    HubError,
    Missing,
    Run,
    Status,
    Stored,
    Version,
    checked,
)

with needing("hub"):
    from obstore import exceptions, store

Record = TypeVar("Record", bound=Stored)
SHOWN = 50  # the latest runs, versions and changes that a status lists
DEEPEST = 100  # earlier versions remembered for rollback
MOST_DEVICES = 5000  # that may report on one name
_RETRY_TIMEOUT = timedelta(seconds=15)


class Repository:
    """`place` is a folder or `s3://BUCKET/PREFIX`. S3 takes the usual `AWS_` environment variables."""

    def __init__(self, place: str, create: bool = False) -> None:
        self.place = place
        self._store: store.S3Store | store.LocalStore
        if "://" in place and not place.startswith("s3://"):
            raise InputError(
                f"{place}: This needs the repository itself, which is a folder or s3://BUCKET."
            )
        with self._storage_errors():
            if place.startswith("s3://"):
                self._store = store.S3Store.from_url(
                    place, retry_config={"max_retries": 3, "retry_timeout": _RETRY_TIMEOUT}
                )
                return
            if create:
                make_folder(Path(place))
            if not Path(place).is_dir():
                raise Missing(f"{place}: There is no repository here. `tdg hub publish` makes one.")
            self._store = store.LocalStore(Path(place))

    def names(self) -> list[str]:
        with self._storage_errors():
            folders = self._store.list_with_delimiter("names")["common_prefixes"]
        return sorted(
            name for each in folders if not (name := each.rpartition("/")[2]).startswith(".")
        )

    def latest_change(self, name: str) -> Change | None:
        changes = self._latest(name, "changes", Change, 1)
        return changes[0] if changes else None

    def live(self, name: str) -> Version:
        return self.version(name, self._live_change(name).stack[-1])

    def version(self, name: str, number: int) -> Version:
        return self._read(_key(name, "versions", number), Version)

    def fetch(self, name: str, number: int) -> bytes:
        return self.blob(self.version(name, number).sha256)

    def blob(self, digest: str) -> bytes:
        data = self._get(f"files/{digest}")
        if hashlib.sha256(data).hexdigest() != digest:
            raise HubError(
                f"{self.place}: files/{digest} does not match its checksum. Publish it again."
            )
        return data

    def add_blob(self, data: bytes) -> str:
        if len(data) > LARGEST:
            raise InputError(f"A version is at most {LARGEST // 2**20} MB.")
        digest = hashlib.sha256(data).hexdigest()
        self._put(f"files/{digest}", data)
        return digest

    def add_version(self, name: str, version: Version) -> Version:
        """Store `version` under the next free number, and return it with that number."""
        for number in itertools.count(len(self._keys(name, "versions")) + 1):
            version = structs.replace(version, number=number)
            if self._create(_key(name, "versions", number), version):
                break
        return version

    def promote(self, name: str, number: int, after: Change | None, reason: str) -> bool:
        """Make version `number` live. False if another change has been made since `after`."""
        return self._change(
            name, after, [*(after.stack[-DEEPEST:] if after else ()), number], reason
        )

    def rollback(self, name: str, to: int | None = None) -> int:
        """Go back to version `to`, or by default to the one before the live one.

        Returns its number.
        """
        while True:
            change = self._live_change(name)
            stack = (
                change.stack[:-1]
                if to is None
                else [*itertools.takewhile(lambda each: each != to, change.stack), to]
            )
            if not stack:
                raise InputError(
                    f"Version {change.stack[-1]} of {name!r} replaced nothing, so there is no way back."
                )
            self.fetch(name, stack[-1])  # raises if the file is missing or damaged
            if self._change(name, change, stack, f"Rolled back from version {change.stack[-1]}."):
                return stack[-1]

    def save_run(self, name: str, run: Run) -> None:
        run.updated = time.time()
        self._put(_key(name, "runs", run.id), as_document(run))

    def run(self, name: str, run: str) -> Run:
        return _failed_if_silent(self._read(_key(name, "runs", run), Run))

    def runs(self, name: str, but: Container[str] = ()) -> list[Run]:
        ids = (Path(key).stem for key in self._keys(name, "runs")[: -SHOWN - 1 : -1])
        return [self.run(name, each) for each in ids if each not in but]

    def report(self, name: str, device: Device) -> None:
        self.version(name, device.number)
        key = _key(name, "devices", device.id)
        try:
            self._get(key)
        except Missing:
            if len(self._keys(name, "devices")) >= MOST_DEVICES:
                raise InputError(f"{MOST_DEVICES:,} devices follow {name!r} already.") from None
        self._put(key, as_document(structs.replace(device, seen=time.time())))

    def status(self, name: str) -> Status:
        changes, runs = self._latest(name, "changes", Change, SHOWN), self.runs(name)
        if not (changes or runs):
            raise Missing(f"Nothing has been published as {name!r}.")
        return Status(
            name=name,
            live=changes[0].stack[-1] if changes else None,
            changes=changes,
            versions=self._latest(name, "versions", Version, SHOWN),
            runs=runs,
            devices=self._latest(name, "devices", Device, MOST_DEVICES)[::-1],
        )

    def _live_change(self, name: str) -> Change:
        if not (change := self.latest_change(name)):
            raise Missing(f"Nothing has been promoted as {name!r}.")
        return change

    def _change(self, name: str, after: Change | None, stack: list[int], reason: str) -> bool:
        serial = after.serial + 1 if after else 1
        return self._create(
            _key(name, "changes", serial),
            Change(serial=serial, time=time.time(), reason=reason, stack=stack),
        )

    def _latest(self, name: str, folder: str, schema: type[Record], count: int) -> list[Record]:
        return [self._read(key, schema) for key in self._keys(name, folder)[: -count - 1 : -1]]

    def _keys(self, name: str, folder: str) -> list[str]:
        with self._storage_errors():
            found = self._store.list(f"names/{checked(name)}/{folder}").collect()
        return sorted(each["path"] for each in found if re.search(r"/[\w-]+\.json$", each["path"]))

    def _read(self, key: str, schema: type[Record]) -> Record:
        return parse_document(Path(key), self._get(key), "hub's record", schema, FORMAT)

    def _get(self, key: str) -> bytes:
        with self._storage_errors(key):
            found = self._store.get(key)
            if found.meta["size"] > LARGEST:
                raise HubError(f"{self.place}: {key} is larger than {LARGEST // 2**20} MB.")
            return bytes(found.bytes())

    def _put(self, key: str, data: bytes) -> None:
        with self._storage_errors():
            self._store.put(key, data, use_multipart=False)

    def _create(self, key: str, record: Stored) -> bool:
        with self._storage_errors():
            try:
                self._store.put(key, as_document(record), mode="create")
            except exceptions.AlreadyExistsError:
                return False
        return True

    @contextmanager
    def _storage_errors(self, key: str = "such place") -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            raise Missing(f"The repository has no {key}.") from None
        except (exceptions.BaseError, OSError) as error:
            raise HubError(f"{self.place}: {str(error).splitlines()[0]}") from None


def _key(name: str, folder: str, item: int | str) -> str:
    return f"names/{checked(name)}/{folder}/{f'{item:09}' if isinstance(item, int) else checked(item)}.json"


def _failed_if_silent(run: Run) -> Run:
    """Show a run as failed once its heartbeat has stopped, since a killed run cannot say so."""
    if run.stage not in ("queued", *ENDINGS) and time.time() - run.updated > LOST_AFTER:
        return structs.replace(run, stage="failed", reason=f"It was stopped while {run.stage}.")
    return run
