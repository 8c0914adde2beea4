"""Where the hub's runs are carried out: in a process on this machine, unless it is in a cluster."""

import subprocess
import sys
import threading
from collections import deque
from typing import Protocol

from tdg_runtime.hub.records import HubError, Run

MOST_QUEUED = 100


class Workers(Protocol):
    def submit(self, name: str, run: Run) -> None: ...

    def failure(self, name: str, run: Run) -> str | None:
        """Why an unfinished run will never finish, or `None` if it still may."""

    def tick(self, live: dict[str, int]) -> None:
        """Called every second, with each name's live version."""


def work_arguments(place: str, name: str, run: Run) -> list[str]:
    return ["hub", "work", name, run.id, "--hub", place]


class Processes:
    """Runs each in a subprocess, one at a time, since each may use every core."""

    def __init__(self, place: str) -> None:
        self._place, self._lock = place, threading.Lock()
        self._queue: deque[tuple[str, Run]] = deque()
        self._running: tuple[str, subprocess.Popen[bytes]] | None = None

    def submit(self, name: str, run: Run) -> None:
        with self._lock:
            if len(self._queue) >= MOST_QUEUED:
                raise HubError(f"{MOST_QUEUED} runs are waiting already.")
            self._queue.append((name, run))

    def failure(self, name: str, run: Run) -> str | None:
        with self._lock:
            running = (
                self._running and self._running[0] == run.id and self._running[1].poll() is None
            )
            # A run past "queued" may belong to another program, and then its heartbeat tells
            # whether it is alive.
            ours = run.stage == "queued" or (self._running and self._running[0] == run.id)
            waiting = any(each.id == run.id for _, each in self._queue)
        return (
            "Its process ended, or the hub restarted."
            if ours and not (running or waiting)
            else None
        )

    def tick(self, live: dict[str, int]) -> None:
        with self._lock:
            if self._queue and not (self._running and self._running[1].poll() is None):
                name, run = self._queue.popleft()
                self._running = (
                    run.id,
                    subprocess.Popen(
                        [
                            sys.executable,
                            "-m",
                            "tdg_runtime",
                            *work_arguments(self._place, name, run),
                        ]
                    ),
                )
