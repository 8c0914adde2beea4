"""Sessions."""

from tdg_runtime.core.devices import check_config, check_device, fill_defaults
from tdg_runtime.core.interface import Config, Stats
from tdg_runtime.core.machine import (
    release,
)
from tdg_runtime.core.session.session import Session


def defaults(config: Config, device: int, dimensions: int) -> None:
    """Fill `config` for one of the `DEVICE_` kinds, whose points have `dimensions` coordinates."""
    check_device(device, dimensions)
    fill_defaults(config, device, dimensions)


def open_session(config: Config) -> Session:
    """A session with no gestures. It serves one thread at a time, and shares nothing with others."""
    check_config(config)
    return Session(None, config)


def close_session(session: Session) -> None:
    """Free the session and all that it holds."""
    release(session)


def get_stats(session: Session, stats: Stats) -> None:
    """Fill `stats`."""
    session.fill_stats(stats)
