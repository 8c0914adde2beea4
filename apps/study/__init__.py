"""`tdg study`: consent, questions, practice, the conditions, and questions after each."""

import random
from pathlib import Path
from typing import Any

import pygame

from tdg_apps.study.forms import Form
from tdg_apps.study.protocol import find_protocol, read_protocol
from tdg_apps.study.visit import Visit
from tdg_games.kit.app import FPS, App, open_app
from tdg_games.kit.autoplay import autoplay
from tdg_games.kit.game_setup import GameSetup, PlayOptions
from tdg_games.kit.hand import Hand
from tdg_games.kit.round import Round
from tdg_games.launcher import installed_games
from tdg_runtime import FileError, InputError
from tdg_runtime.formats import convert


def prepare(
    study: str, participant: str, out: Path | None, samples: int | None, bot: bool
) -> Visit:
    """Raises now for all that would stop the study later."""
    if not (participant.isprintable() and participant.strip() and len(participant) <= 24):
        raise InputError(
            f"A participant's ID is a code of 1 to 24 characters, such as P07, not {participant!r}."
        )
    path, games = find_protocol(study), installed_games()
    protocol, out = read_protocol(path), out or Path(f"{path.stem}-results")
    setups = {}
    for condition in protocol.all_conditions:
        if condition.game not in games:
            raise FileError(
                f"{path}: There is no game {condition.game!r}. Choose from: {', '.join(games)}."
            )
        game, options = (
            games[condition.game],
            PlayOptions(out, protocol.pack, participant, autoplay=bot),
        )
        setup = setups[condition.name] = GameSetup.prepare(game, options)
        # Help would change how people draw, which is what a study measures.
        settings: dict[str, Any] = {
            "assist": False,
            "tutorial": not protocol.practice,
            **condition.settings,
        }
        setup.settings = convert(
            path, settings | ({"samples": samples} if samples else {}), game.settings
        )
        setup.settings.check()
        if setup.settings.mode != "collect":
            raise FileError(
                f"{path}: A study uses Collect, which everyone can finish, and not Arcade."
            )
        drawn = setups[protocol.all_conditions[0].name].settings.samples
        if condition.templates > drawn and not samples:
            raise FileError(
                f"{path}: {condition.name!r} needs {condition.templates} templates, and the "
                f"baseline has {drawn} samples."
            )
    return Visit(protocol, setups, out, participant, bot)


def run(
    study: str, participant: str, out: Path | None, samples: int | None, bot: bool, headless: bool
) -> None:
    if headless and not bot:
        raise InputError("Nobody can take part without a window. Add --autoplay.")
    visit = prepare(study, participant, out, samples, bot)
    with open_app(visit.sheet.study, headless) as app:
        visit.start(app)
        chance = random.Random(participant)
        while bot and app.running:
            bot_turn(app, visit, chance)
        app.run()
    if visit.finished:
        print(f"{participant} has finished. For the results, run: tdg report {visit.folder.parent}")
    elif visit.stopped_by:
        stored = "What came before it is kept." if visit.folder.exists() else "Nothing was stored."
        print(f"The answer to “{visit.stopped_by}” ended the visit. {stored}")
    elif visit.folder.exists():
        print(f"{participant} has not finished. The same command carries on from here.")
    else:
        print("The visit did not begin, so nothing was stored.")


def bot_turn(app: App, visit: Visit, chance: random.Random) -> None:
    """Play one round, or fill in one form."""
    if isinstance(app.scene, Round):
        autoplay(app, visit.setup, app.scene, None)
    elif isinstance(app.scene, Form):
        hand, pace = Hand(0), pygame.time.Clock()
        for place in app.scene.bot_clicks(chance):
            for _ in hand.click(pygame.Vector2(place)):
                app.frame(1 / FPS, draw=not app.headless)
                pace.tick(0 if app.headless else FPS)
