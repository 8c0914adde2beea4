"""A bot plays a round to its results screen."""

from collections.abc import Iterator
from pathlib import Path

import pygame

from tdg_games.kit.app import FPS, App
from tdg_games.kit.game_setup import GameSetup
from tdg_games.kit.hand import Hand
from tdg_games.kit.round import Paused, Round
from tdg_runtime import TDGError
from tdg_runtime.pygame import save_screenshot

PATIENCE = 180  # seconds of play without progress, after which the bot is taken to be stuck


def bot_frames(
    app: App, setup: GameSetup, played: Round, hand: Hand | None = None
) -> Iterator[Hand]:
    """Post each frame's input, until the round is over."""
    hand = hand or Hand(played.rules.random.getrandbits(32), setup.options.skill)
    moves = setup.game.bot(played.rules, hand)
    completed, since = 0, 0.0
    while app.running and isinstance(app.scene, Round | Paused):
        if played.rules.completed > completed:
            completed, since = played.rules.completed, played.rules.now
        if played.rules.now - since > PATIENCE:
            raise TDGError(f"The bot got no further for {PATIENCE} seconds of play.")
        if app.scene is played:
            next(moves, None)
        yield hand


def autoplay(app: App, setup: GameSetup, played: Round, screenshot: Path | None) -> None:
    """Without a window this runs as fast as it can, and draws only now and then."""
    rules, pace = played.rules, pygame.time.Clock()
    for frame, hand in enumerate(bot_frames(app, setup, played)):
        pose = screenshot and ((rules.share >= 0.5 and hand.progress > 0.85) or rules.done)
        app.frame(1 / FPS, draw=bool(pose) or not app.headless or frame % 30 == 0)
        if screenshot and pose:
            save_screenshot(app.screen, screenshot)
            screenshot = None
        if not app.headless:
            pace.tick(FPS)
    app.frame(1 / FPS)
    print(", ".join(f"{label}: {value}" for label, value in rules.results().items()))
