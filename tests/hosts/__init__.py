"""A driver for each host, so that one suite can put the same input through them all.

To add a host, subclass `Host`, say what it `can` do, and list it in `HOSTS`. Coordinates are pixels
with y down, the sources are "a" and "b", and the clock is scripted.
"""

import pytest

from hosts.api import RecognizerStrokes, RuntimeStreams
from hosts.bridge import BridgeStreams, BridgeStrokes
from hosts.c_interface import CStreams, CStrokes
from hosts.engines import GodotStreams, GodotStrokes, MonoStreams, MonoStrokes
from hosts.host import ABILITIES
from hosts.in_pygame import PygameStreams, PygameStrokes
from hosts.replays import ReplayStreams, RerunStreams, RerunStrokes
from hosts.studio import StudioStrokes

HOSTS = [
    CStrokes,
    CStreams,
    StudioStrokes,
    RecognizerStrokes,
    RuntimeStreams,
    PygameStrokes,
    PygameStreams,
    BridgeStrokes,
    BridgeStreams,
    ReplayStreams,
    RerunStrokes,
    RerunStreams,
    GodotStrokes,
    GodotStreams,
    MonoStrokes,
    MonoStreams,
]


def every_host(*abilities):
    """Runs a test once for each host that has these abilities, through its `start` fixture."""
    assert ABILITIES.keys() >= set(abilities)
    able = [
        pytest.param(host, marks=host.marks) for host in HOSTS if host.can.issuperset(abilities)
    ]
    return pytest.mark.parametrize("start", able, ids=lambda host: host.__name__, indirect=True)
