"""Lemarchand's Prototype (Taranta 2020, 5.4)."""

from collections.abc import Iterator

from pygame import Vector2

from tdg_games.kit.game import Game
from tdg_games.kit.hand import Hand
from tdg_games.lemarchand.rules import BoxRules, BoxSettings
from tdg_games.lemarchand.sprites import THEME
from tdg_games.lemarchand.view import BoxView, poster


def bot(rules: BoxRules, hand: Hand) -> Iterator[None]:
    while True:
        yield from hand.wait(0.3)
        if not rules.arms or rules.arms[0].advance < 0.55:
            continue
        name = rules.arms[0].request.gesture
        if rules.box.framed != name:
            yield from hand.glide(rules.box.place_of(name))
            hand.move(rules.box.place_of(name))
            for held in (True, False):
                hand.button(held)
                yield
        else:
            yield from hand.draw(rules.pack.examples(name)[0], Vector2(1060, 540), 200)


GAME = Game(
    name="lemarchand",
    title="Lemarchand's Prototype",
    blurb=(
        "Arms reach for the box. Turn it until its window frames the symbol on a hand, then draw "
        "that symbol to banish it."
    ),
    theme=THEME,
    pack="lemarchand",
    settings=BoxSettings,
    rules=BoxRules,
    view=BoxView,
    poster=poster,
    bot=bot,
    modes={"Short round": {"short": True}, "Full round": {}},
)
