"""Who may do what at a hub."""

import base64
import ipaddress
import re
from contextlib import suppress
from dataclasses import dataclass
from secrets import compare_digest

from starlette.exceptions import HTTPException
from starlette.requests import Request

from tdg_runtime.errors import InputError

SHORTEST_TOKEN = 16  # characters


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    return host == "localhost"


@dataclass(frozen=True)
class Access:
    token: str | None
    device_token: str | None

    def check_for(self, host: str) -> None:
        if not self.token and (self.device_token or not is_loopback(host)):
            raise InputError(
                "A hub that other machines can reach, or that has a device token, needs a "
                "token of its own. Set TDG_HUB_TOKEN."
            )
        tokens = [each for each in (self.token, self.device_token) if each]
        if any(len(each) < SHORTEST_TOKEN for each in tokens) or len(set(tokens)) < len(tokens):
            raise InputError(
                f"The tokens must differ, and have at least {SHORTEST_TOKEN} characters."
            )

    def admit(self, request: Request, for_devices: bool) -> None:
        # Keep web pages out: the Origin header shows a cross-site request, and a foreign Host
        # header shows DNS rebinding.
        if "origin" in request.headers and request.method != "GET":
            raise HTTPException(403, "A web page may not change the hub.")
        if not self.token:
            if not is_loopback(re.sub(r":\d+$", "", request.headers.get("host", ""))):
                raise HTTPException(
                    403, "This hub has no token, so it answers only to loopback addresses."
                )
            return
        given = _given(request)
        if compare_digest(given, self.token.encode()):
            return
        if not (self.device_token and compare_digest(given, self.device_token.encode())):
            raise HTTPException(
                401,
                "The token is missing or wrong. Set TDG_HUB_TOKEN.",
                {"WWW-Authenticate": 'Basic realm="tdg hub"'},
            )
        if not for_devices:
            raise HTTPException(403, "A device's token can only read, and report its version.")


def _given(request: Request) -> bytes:
    """The request's bearer token, or its Basic password, as a browser sends."""
    scheme, _, value = request.headers.get("authorization", "").partition(" ")
    with suppress(ValueError):
        return (
            base64.b64decode(value).partition(b":")[2]
            if scheme.lower() == "basic"
            else value.encode()
        )
    return b""
