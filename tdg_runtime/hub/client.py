"""A hub over HTTP, with the methods of a `Repository` that devices and people need."""

import http.client
import os
import urllib.error
import urllib.request
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec

from tdg_runtime.formats.files import parse_document
from tdg_runtime.hub.records import (
    FORMAT,
    LARGEST,
    Device,
    HubError,
    Missing,
    Status,
    Version,
    checked,
    default_hub,
)

if TYPE_CHECKING:
    from tdg_runtime.hub.repository import Repository

Answer = TypeVar("Answer")
TIMEOUT = 5.0  # seconds


def reach(hub: str | os.PathLike[str] | None, token: str | None = None) -> "Client | Repository":
    """Open a hub by URL, or a repository by folder or bucket. The latter need the `hub` extra."""
    place = str(hub or default_hub())
    if place.startswith(("http://", "https://")):
        return Client(place, token or os.environ.get("TDG_HUB_TOKEN"))
    from tdg_runtime.hub.repository import Repository

    return Repository(place)


class Client:
    def __init__(self, url: str, token: str | None) -> None:
        self.place, self._token = url.rstrip("/"), token

    def names(self) -> list[str]:
        return self._decoded(self._request("GET", ""), list[str])

    def status(self, name: str) -> Status:
        return self._decoded(self._request("GET", f"/{checked(name)}"), Status)

    def live(self, name: str) -> Version:
        return self._version(f"/{checked(name)}/live")

    def version(self, name: str, number: int) -> Version:
        return self._version(f"/{checked(name)}/versions/{number}")

    def fetch(self, name: str, number: int) -> bytes:
        return self._request("GET", f"/{checked(name)}/versions/{number}/file")

    def report(self, name: str, device: Device) -> None:
        self._request("PUT", f"/{checked(name)}/devices/{checked(device.id)}", device)

    def rollback(self, name: str, to: int | None = None) -> int:
        return self._decoded(self._request("POST", f"/{checked(name)}/rollback", {"to": to}), int)

    def _version(self, path: str) -> Version:
        return parse_document(
            Path(path[1:]), self._request("GET", path), "hub's answer", Version, FORMAT
        )

    def _decoded(self, data: bytes, schema: type[Answer]) -> Answer:
        try:
            return msgspec.json.decode(data, type=schema)
        except (msgspec.DecodeError, RecursionError):
            raise HubError(f"{self.place}: Its answer is not a hub's.") from None

    def _request(self, method: str, path: str, body: object = None) -> bytes:
        try:
            request = urllib.request.Request(
                f"{self.place}/api/names{path}",
                None if body is None else msgspec.json.encode(body),
                method=method,
            )
            if self._token:
                request.add_unredirected_header("Authorization", f"Bearer {self._token}")
            try:
                with urllib.request.urlopen(request, timeout=TIMEOUT) as answer:
                    data: bytes = answer.read(LARGEST + 1)
            except urllib.error.HTTPError as error:
                with error:
                    words = " ".join(error.read(300).decode(errors="replace").split())
                raise (Missing if error.code == 404 else HubError)(
                    f"{self.place}: {words}"
                ) from None
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise HubError(
                f"{self.place}: The hub is away: {getattr(error, 'reason', error)}."
            ) from None
        return data
