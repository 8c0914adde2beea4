"""A disk that fills."""

import signal
from contextlib import contextmanager

import pytest


@contextmanager
def disk_full_after(size):
    """The system then refuses to make any file longer, as a full disk does."""
    resource = pytest.importorskip("resource", reason="only Unix can limit a file's size")
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.getsignal(signal.SIGXFSZ)
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
