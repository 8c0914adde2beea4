"""Arcade: runs that can be won and lost."""

from itertools import combinations

import pygame
import pytest
from players import GAMES

from tdg_games.kit.app import open_app
from tdg_games.kit.arcade import Run
from tdg_games.kit.best_scores import BestScores
from tdg_games.kit.hand import Hand
from tdg_games.kit.screens import Results
from tdg_games.sleepy_town import bubbles
from tdg_runtime import GesturePack
from tdg_runtime.recording import Stroke

EACH_ARCADE = pytest.mark.parametrize("name", [name for name, game in GAMES.items() if game.arcade])


@EACH_ARCADE
def test_a_quick_player_wins_and_the_score_never_falls(playing, name):
    scores, stages = [], set()

    def look():
        scores.append(player.rules.score)
        stages.add(player.rules.run.number)

    with playing(name, mode="arcade") as player:
        recording = player.finish(each_frame=look)
    assert (player.rules.run.outcome, stages) == ("won", set(range(5)))
    assert scores == sorted(scores) and player.rules.run.best_combo >= 10
    assert 3 * 60 <= player.rules.now <= 8 * 60
    assert recording.header.mode == "arcade" and len(recording.all(Stroke)) > 30


@EACH_ARCADE
def test_a_player_who_does_nothing_loses(playing, name):
    with playing(name, mode="arcade", tutorial=False) as player:
        player.wait_for(lambda: isinstance(player.app.scene, Results))
        player.app.frame(1 / 60)
    assert (player.rules.run.outcome, player.rules.run.grade(0)) == ("lost", "E")


def test_a_players_best_score_is_kept_for_each_difficulty(playing, tmp_path):
    def play(points, difficulty):
        with playing("lemarchand", autoplay=False, mode="arcade", difficulty=difficulty) as player:
            player.rules.score = points
            player.rules.run.hurt(1000)
            player.wait_for(lambda: isinstance(player.app.scene, Results))

    for points, difficulty in ((500, "hard"), (300, "hard"), (40, "easy")):
        play(points, difficulty)
    kept = BestScores(tmp_path / "out", "lemarchand", GesturePack.builtin("lemarchand"))
    assert [kept.get(each) for each in ("easy", "normal", "hard")] == [40, 0, 500]


def test_bubbles_hide_neither_leopold_nor_each_other(playing):
    worst, crowds = [0], []

    def look():
        rules = player.rules
        discs = [(each.bubble, bubbles.radius_of(each, rules.aimed)) for each in rules.awake]
        discs.append((rules.leopold.place, 40))
        worst.extend(r + s - a.distance_to(b) for (a, r), (b, s) in combinations(discs, 2))
        crowds.append(len(rules.awake))

    with playing("sleepy-town", mode="arcade", difficulty="hard", tutorial=False) as player:
        player.finish(hand=Hand(0, "slow"), each_frame=look)
    assert max(crowds) >= 5 and max(worst) < 3


@EACH_ARCADE
def test_each_stage_has_music_as_long_as_its_beats(monkeypatch, name):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    game = GAMES[name]
    run = Run(game.arcade.rules.campaign, GesturePack.builtin(game.arcade.pack), "normal")
    with open_app("test") as app:
        app.speaker.tune_to(game.theme, run.stages)
        heard = []
        while not run.outcome:
            app.speaker.follow(run)
            heard.append(sound := pygame.mixer.Channel(0).get_sound())
            beats = sound.get_length() * run.stage.tempo / 60
            assert beats == pytest.approx(round(beats), abs=0.01) and beats >= 8
            assert 0.05 < abs(pygame.sndarray.array(sound).astype(float)).max() / 2**15 < 1
            run.advance()
    assert len(set(heard)) == 5
