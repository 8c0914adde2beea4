"""Sleepy Town (Taranta 2020, 12.1.3)."""

from collections.abc import Iterator

from pygame import Vector2

from tdg_games.kit.game import Game
from tdg_games.kit.hand import Hand
from tdg_games.sleepy_town.rules import TownRules, TownSettings
from tdg_games.sleepy_town.scenery import THEME
from tdg_games.sleepy_town.view import TownView, poster


def bot(rules: TownRules, hand: Hand) -> Iterator[None]:
    def run_to(place: Vector2) -> Iterator[None]:
        yield from hand.glide(rules.leopold.place - rules.camera, 0.2)
        hand.move(rules.leopold.place - rules.camera)
        hand.button(True)
        yield from hand.glide(place - rules.camera, 0.5)
        hand.button(False)
        yield from hand.wait(1.2)

    yield from run_to(rules.leopold.place + Vector2(200, 20))
    while True:
        yield from hand.wait(0.3)
        leopold = rules.leopold.place
        citizens = sorted(rules.awake, key=lambda each: each.place.distance_to(leopold))
        if not citizens:
            continue
        gap = citizens[0].place.distance_to(leopold)
        if gap > 290:
            yield from run_to(leopold.move_towards(citizens[0].place, 160))
        elif gap < 90:
            yield from run_to(leopold + Vector2(220, 0).rotate(hand.rng.uniform(0, 360)))
        else:
            example = rules.pack.examples(citizens[0].request.gesture)[0]
            yield from hand.draw(
                example, citizens[0].place.move_towards(leopold, 30) - rules.camera, 170
            )
            yield from hand.wait(0.6)


GAME = Game(
    name="sleepy-town",
    title="Sleepy Town",
    blurb=(
        "Nobody here has slept for a week, and they are cross. Run rings round them, and draw "
        "the spell that each one needs."
    ),
    theme=THEME,
    pack="town",
    settings=TownSettings,
    rules=TownRules,
    view=TownView,
    poster=poster,
    bot=bot,
)
