"""Who plays a game, with which pack and settings, and where recordings go."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from tdg_games.kit.best_scores import BestScores
from tdg_games.kit.game import Game
from tdg_games.kit.rules import Settings
from tdg_runtime import GesturePack, PackError
from tdg_runtime.formats import read_settings
from tdg_runtime.osc import resolve
from tdg_runtime.recording import prepare_folder


@dataclass(frozen=True)
class PlayOptions:
    """What the command line asked for."""

    out: Path
    pack: str | None = None
    participant: str = "anonymous"
    seed: int | None = None
    settings_file: Path | None = None
    overrides: dict[str, Any] = field(default_factory=dict)
    autoplay: bool = False
    send: tuple[str, ...] = ()
    condition: str | None = None
    practice: bool = False
    skill: str = "quick"
    """The bot's skill: a key of `hand.SKILLS`."""


@dataclass
class GameSetup:
    game: Game
    options: PlayOptions
    pack: GesturePack
    settings: Settings
    arcade_pack: GesturePack
    best_scores: BestScores
    leave: Callable[[], object] = lambda: None
    """Goes back to wherever the player came from."""

    @classmethod
    def prepare(cls, game: Game, options: PlayOptions) -> "GameSetup":
        """Load and validate everything now, so that no error interrupts play later."""
        pack = GesturePack.find(options.pack or game.pack)
        if not pack or pack.dimensions != 2:
            found = f"points of {pack.dimensions} coordinates" if pack else "no gestures"
            raise PackError(f"{options.pack} has {found}. The games need 2D gestures.")
        settings = (
            read_settings(options.settings_file, game.settings)
            if options.settings_file
            else game.settings()
        )
        known = {
            name: value for name, value in options.overrides.items() if hasattr(settings, name)
        }
        prepare_folder(options.out)
        for target in options.send:
            resolve(target)
        settings, pack = msgspec.structs.replace(settings, **known), pack.with_y_axis("down")
        settings.check()
        own = game.arcade and not options.pack and game.arcade.pack != game.pack
        arcade_pack = GesturePack.builtin(game.arcade.pack) if game.arcade and own else pack
        return cls(
            game,
            options,
            pack,
            settings,
            arcade_pack,
            BestScores(options.out, game.name, arcade_pack),
        )

    @property
    def asks_to_collect(self) -> bool:
        """Whether the command line gave options that only Collect has."""
        asked = self.options.settings_file or self.options.overrides.keys() - {"difficulty"}
        return bool(asked) and self.settings.mode == "collect"

    def next_seed(self) -> int:
        return random.randrange(10**9) if self.options.seed is None else self.options.seed
