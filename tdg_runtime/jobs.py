"""Long work, such as reading or checking a pack, done a slice at a time between frames.

A thread would take the GIL from the game at unpredictable moments.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter
from typing import TypeVar

from greenlet import getcurrent, greenlet

Result = TypeVar("Result")


class Job(greenlet):
    def __init__(self, work: Callable[[], object]) -> None:
        super().__init__(work)
        self.deadline = 0.0

    def work_until(self, deadline: float) -> bool:
        """Go on until the first `breathe` past `deadline`. True once the work is finished."""
        self.deadline, self.parent = deadline, getcurrent()
        self.switch()
        return self.dead


def breathe() -> None:
    """Mark a place where a job may be suspended. Outside a job, this does nothing."""
    job = getcurrent()
    if isinstance(job, Job) and perf_counter() >= job.deadline:
        pause()


def pause() -> None:
    """Give up the rest of a job's slice."""
    if (parent := getcurrent().parent) is not None:
        parent.switch()


def wait_for(blocking: Callable[[], Result]) -> Result:
    """Call `blocking`, such as disk I/O.

    In a job it runs on a thread, and the job pauses meanwhile.
    """
    if not isinstance(job := getcurrent(), Job):
        return blocking()
    with ThreadPoolExecutor(1) as thread:
        outcome = thread.submit(blocking)
        while not outcome.done() and job.deadline < float("inf"):
            pause()
        return outcome.result()
