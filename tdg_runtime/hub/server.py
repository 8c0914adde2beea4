"""The hub: a REST API and a status page over a repository. docs/hub.md lists the routes."""

import logging
import socket
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import jinja2
import msgspec

from tdg_runtime.errors import InputError, TDGError, needing
from tdg_runtime.formats.files import Schema
from tdg_runtime.hub.publishing import new_run
from tdg_runtime.hub.records import ENDINGS, LARGEST, Device, Missing, Order, Run, Version, checked
from tdg_runtime.hub.repository import Repository
from tdg_runtime.hub.workers import Workers

with needing("hub"):
    import uvicorn
    from starlette.applications import Starlette
    from starlette.concurrency import run_in_threadpool
    from starlette.exceptions import HTTPException
    from starlette.requests import Request
    from starlette.responses import HTMLResponse, Response
    from starlette.routing import Route

    from tdg_runtime.hub.access import Access

LARGEST_MESSAGE = 65_536  # bytes in the body of any request but an upload
TICK = 1.0  # seconds between rounds of housekeeping


class _Rollback(msgspec.Struct, forbid_unknown_fields=True):
    to: int | None = None


class Hub:
    """The HTTP server. The runs that it starts may read only files under `data`."""

    def __init__(
        self, repository: Repository, workers: Workers, access: Access, data: Path | None
    ) -> None:
        self._repository, self._workers, self._access = repository, workers, access
        self._data = data and data.resolve()
        self._submitting, self._ended = threading.Lock(), set[str]()
        # Every device polls for the same version and file, so cache both. The second argument of
        # `_live_during` is a time slot, which makes the entry expire.
        self._live_during = lru_cache(256)(lambda name, _: repository.live(name))
        self._fetch = lru_cache(4)(repository.fetch)
        self._pages = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)
        self._pages.filters["when"] = lambda t: (
            f"{datetime.fromtimestamp(t, UTC):%Y-%m-%d %H:%M:%S}"
        )

    def serve(self, listener: socket.socket) -> None:
        name, route = "/api/names/{name}", self._route
        routes = [
            route("GET", "/", self._page),
            route("GET", "/api/names", self._repository.names),
            route("GET", name, self._repository.status),
            route("GET", name + "/live", self._live),
            route("GET", name + "/versions/{number:int}", self._repository.version),
            route("GET", name + "/versions/{number:int}/file", self._fetch),
            route("GET", name + "/runs/{run}", self._repository.run),
            route("PUT", name + "/devices/{device}", self._report),
            route("POST", name + "/runs", self._start),
            route("POST", name + "/rollback", self._rollback),
            route("POST", "/api/uploads", self._upload, LARGEST),
        ]
        threading.Thread(target=self._housekeeping, daemon=True).start()
        uvicorn.Server(
            uvicorn.Config(Starlette(routes=routes), log_level="warning", lifespan="off")
        ).run([listener])

    def _route(
        self, method: str, path: str, answer: Callable[..., Any], most: int = LARGEST_MESSAGE
    ) -> Route:
        async def endpoint(request: Request) -> Response:
            self._access.admit(request, for_devices=method != "POST")
            given = request.path_params | (
                {} if method == "GET" else {"body": await _body(request, most)}
            )
            try:
                result = await run_in_threadpool(partial(answer, **given))
            except TDGError as error:
                status = (
                    404
                    if isinstance(error, Missing)
                    else 400
                    if isinstance(error, InputError)
                    else 503
                )
                raise HTTPException(status, str(error)) from None
            if isinstance(result, Response):
                return result
            if isinstance(result, bytes):
                return Response(result, media_type="application/octet-stream")
            return Response(msgspec.json.encode(result), media_type="application/json")

        return Route(path, endpoint, methods=[method])

    def _page(self) -> Response:
        statuses = map(self._repository.status, self._repository.names())
        policy = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}
        return HTMLResponse(
            self._pages.get_template("status.html").render(
                statuses=list(statuses), now=time.time()
            ),
            headers=policy,
        )

    def _live(self, name: str) -> Version:
        return self._live_during(name, time.monotonic() // (TICK / 2))

    def _report(self, name: str, device: str, body: bytes) -> None:
        self._repository.report(
            name,
            Device(id=device, number=(told := _parsed(body, Device)).number, trouble=told.trouble),
        )

    def _rollback(self, name: str, body: bytes) -> int:
        return self._repository.rollback(name, _parsed(body or b"{}", _Rollback).to)

    def _upload(self, body: bytes) -> dict[str, str]:
        return {"upload": self._repository.add_blob(body)}

    def _start(self, name: str, body: bytes) -> Run:
        order = _parsed(body, Order)
        order.file = order.file and self._inside(order.file)
        order.data, order.held_out = (
            list(map(self._inside, each)) for each in (order.data, order.held_out)
        )
        if "detector" in order.settings:
            order.settings["detector"] = self._inside(str(order.settings["detector"]))
        run = new_run(order)
        with self._submitting:
            self._repository.save_run(checked(name), run)
            self._workers.submit(name, run)
        return run

    def _inside(self, path: str) -> str:
        if not self._data:
            raise InputError("This hub has no data folder. Start it with --data.")
        whole = None if "\0" in path or len(path) > 250 else (self._data / path).resolve()
        if not (whole and whole.is_relative_to(self._data) and whole.exists()):
            raise InputError(f"There is no {path!r} in the hub's data folder.")
        return str(whole)

    def _housekeeping(self) -> None:
        trouble = ""
        while True:
            try:
                self._tick()
            except TDGError as error:
                if trouble != (trouble := str(error)):
                    logging.getLogger(__name__).warning(trouble)
            time.sleep(TICK)

    def _tick(self) -> None:
        repository, live = self._repository, {}
        for name in repository.names():
            if change := repository.latest_change(name):
                live[name] = change.stack[-1]
            for run in repository.runs(name, self._ended):
                with self._submitting:
                    failure = run.stage not in ENDINGS and self._workers.failure(name, run)
                # Read the run again, as it may have finished normally since it was listed.
                if failure and (run := repository.run(name, run.id)).stage not in ENDINGS:
                    repository.save_run(
                        name, msgspec.structs.replace(run, stage="failed", reason=failure)
                    )
                self._ended.update([run.id] * (run.stage in ENDINGS))
        self._workers.tick(live)


async def _body(request: Request, most: int) -> bytes:
    body, refusal = bytearray(), HTTPException(413, f"The limit is {most:,} bytes.")
    if int(request.headers.get("content-length", 0)) > most:
        raise refusal
    async for piece in request.stream():
        body += piece
        if len(body) > most:
            raise refusal
    return bytes(body)


def _parsed(body: bytes, schema: type[Schema]) -> Schema:
    try:
        return msgspec.json.decode(body, type=schema)
    except (msgspec.DecodeError, RecursionError, ValueError) as error:
        raise InputError(f"Cannot use this request: {error}") from None
