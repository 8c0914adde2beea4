"""A repository to publish to, and packs of known worth."""

from types import SimpleNamespace

import numpy as np
from shapes import shape

from tdg_runtime import GesturePack
from tdg_runtime.hub.publishing import Publisher, new_run
from tdg_runtime.hub.records import Order
from tdg_runtime.hub.repository import Repository
from tdg_runtime.synthetic import perform

FORMS = ("circle", "zigzag", "square", "spiral", "L")


def make_site(tmp_path):
    """Packs that know from one to five of the held-out gestures, and have the rest backwards.

    They are published for a game with a button and with no threshold, so the better one wins.
    """
    data, rng, held_out = tmp_path / "data", np.random.default_rng(0), GesturePack()
    data.mkdir()
    for name in FORMS * 3:
        held_out.add(name, perform(shape(name), rng).points)
    held_out.save(data / "held-out.yaml")
    for known in range(1, 6):
        pack = GesturePack()
        for i, name in enumerate(FORMS):
            pack.add(name, shape(name)[:: 1 if i < known else -1])
        pack.save(data / f"{known}.yaml")
    site = SimpleNamespace(data=data, place=str(tmp_path / "hub"))

    def publish(known, name="spells", **order):
        order = Order(
            file=str(data / f"{known}.yaml"),
            **{"held_out": [str(data / "held-out.yaml")], "threshold": 0, "strokes_only": True}
            | order,
        )
        return Publisher(Repository(site.place, create=True), name, new_run(order)).publish()

    def command(known):
        return [
            "hub",
            "publish",
            "spells",
            str(data / f"{known}.yaml"),
            "--held-out",
            str(data / "held-out.yaml"),
            "--threshold",
            "0",
            "--strokes-only",
            "--hub",
            site.place,
        ]

    site.publish, site.command = publish, command
    site.status = lambda name="spells": Repository(site.place).status(name)
    site.live = lambda: Repository(site.place).fetch("spells", site.status().live)
    return site
