"""The games, played through pygame's event queue."""

import numpy as np
import pygame
import pytest
from desktop import window
from players import GAMES, SCRIBBLE
from pygame import Vector2
from shapes import pack_of
from test_cli import tdg

from tdg_games.kit.app import open_app
from tdg_games.kit.hand import Hand
from tdg_games.kit.round import Paused, Round
from tdg_games.lemarchand.box import CENTER
from tdg_games.standard.teaching import teach
from tdg_runtime import GesturePack, Recognizer
from tdg_runtime.evaluation.recordings import Rerun
from tdg_runtime.pygame import fit
from tdg_runtime.recording import Found, Prompt, Recording, Sample, Stroke, find_recordings
from tdg_runtime.synthetic import perform

EACH_GAME = pytest.mark.parametrize("name", GAMES)


@pytest.mark.parametrize(
    ("name", "settings"),
    [*((name, {}) for name in GAMES), ("follow-the-leader", {"continuous": True})],
    ids=str,
)
def test_a_round_is_repeatable_and_replays_as_it_was_played(playing, name, settings):
    with playing(name, **settings) as player:
        recording = player.finish()
    with playing(name, **settings) as player:
        assert player.finish().records == recording.records
    strokes = recording.all(Stroke)
    assert recording.header.synthetic
    assert not recording.truncated
    known = [stroke for stroke in strokes if stroke.intended]
    assert len({stroke.intended for stroke in known}) == 10
    assert np.mean([stroke.intended == stroke.recognized for stroke in known]) >= 0.9
    got = [(each.name, each.confidence) for each in recording.all(Found)]
    got += [
        (each.recognized, each.confidence) for each in strokes if each.drawn and each.recognized
    ]
    assert [(each.name, each.confidence) for _, each in Rerun(recording, plain=True).events] == got


@EACH_GAME
def test_one_gesture_and_a_finger_are_enough(playing, name):
    with playing(name, pack_of("zigzag"), tutorial=False) as player:
        strokes = player.finish(as_finger=True).all(Stroke)
    assert sum(stroke.intended == stroke.recognized == "zigzag" for stroke in strokes) >= 3
    assert {stroke.source for stroke in strokes} == {"finger 1.1"}


@EACH_GAME
def test_a_hundred_gestures_work(playing, name, rng):
    pack = GesturePack()
    for i in range(100):
        pack.add(f"火 <{i}>", rng.uniform(0, 100, (6, 2)))
    with playing(name, pack) as player:
        assert len({prompt.gesture for prompt in player.finish().all(Prompt)}) == 10


@EACH_GAME
def test_losing_focus_pauses_and_closing_keeps_the_recording(playing, name):
    with playing(name, autoplay=False) as player:
        player.drag([(1100, 300 + 10 * i) for i in range(10)], release=False)
        player.post(pygame.WINDOWFOCUSLOST)
        paused_at = player.rules.now
        player.wait(1)
        assert isinstance(player.app.scene, Paused)
        assert player.rules.now == paused_at
        player.post(pygame.KEYDOWN, key=pygame.K_ESCAPE)
        assert isinstance(player.app.scene, Round)
        assert not player.rules.drawing
        player.post(pygame.QUIT)
        assert not player.app.running
    assert len(player.recording.all(Sample)) == 12
    assert not player.recording.records[-1].finished


def test_leopold_runs_a_route_past_the_windows_edge(playing):
    with playing("sleepy-town") as player:
        start, street = player.rules.leopold.place.copy(), 360 + 180
        player.drag(
            [(640, 360), *((x, street) for x in range(640, 1270, 10)), *[(1270, street)] * 40]
        )
        player.wait(6)
        assert player.rules.leopold.place.x - start.x > 900
        assert (player.rules.leopold.place - player.rules.camera).x < 1100
        assert player.recording.all(Stroke) == []


def test_citizens_find_their_way_round_buildings(playing):
    with playing("sleepy-town") as player:
        town = player.rules.town
        for house in town.houses:
            place, goal = Vector2(house.midtop) - (0, 20), Vector2(house.midbottom) + Vector2(0, 20)
            for _ in range(300):
                place = town.walk(place, goal, 2)
                assert town.is_open(place)
            assert place == goal


def test_citizens_attack_and_health_packs_heal(playing):
    with playing("sleepy-town", tutorial=False) as player:
        rules = player.rules
        player.wait_for(lambda: rules.health_packs)
        hurt, rules.leopold.place = rules.health, rules.health_packs[0].copy()
        player.wait(0.1)
        assert hurt < rules.health <= 100


def test_a_spell_cast_at_nobody_is_of_unknown_intent_and_rejects_are_kept(playing):
    with playing("sleepy-town") as player:
        player.do(player.hand.draw(player.rules.pack.examples("star")[0], Vector2(200, 300), 200))
        player.drag(SCRIBBLE + np.array([200, 300]))
        assert [(each.intended, each.recognized) for each in player.recording.all(Stroke)] == [
            (None, "star"),
            (None, None),
        ]


def test_the_third_failure_banishes_an_arm_and_only_the_first_counts(playing):
    with playing("lemarchand") as player:
        rules = player.rules
        player.wait_for(lambda: rules.arms)
        symbol = rules.arms[0].request.gesture
        player.drag([rules.box.place_of(symbol)])
        for _ in range(3):
            assert rules.completed == 0
            player.drag(SCRIBBLE + np.array([1100, 400]))
        assert (rules.completed, rules.first_tries, rules.first_hits) == (1, 1, 0)
        assert [(each.intended, each.attempt) for each in player.recording.all(Stroke)] == [
            (symbol, 1),
            (symbol, 2),
            (symbol, 3),
        ]


def test_keys_the_mouse_wheel_and_dragging_turn_the_box(playing):
    with playing("lemarchand") as player:
        box = player.rules.box
        player.post(pygame.KEYDOWN, key=pygame.K_RIGHT)
        assert box.selected is box.wheels[1]
        framed = set()
        for _ in range(5):
            player.post(pygame.MOUSEWHEEL, y=1)
            framed.add(box.framed)
        assert framed == set(box.wheels[1].symbols)
        player.drag([CENTER + Vector2(80, 0).rotate(angle) for angle in range(0, 100, 5)])
        assert box.selected is box.wheels[2]


def test_a_full_siege_has_each_symbol_three_times_and_quickens(playing):
    with playing("lemarchand", short=False, tutorial=False) as player:
        rules = player.rules
        assert sorted(rules.deck) == sorted(rules.pack.names * 3)
        assert len(rules.pack) == 40
        player.wait_for(lambda: rules.arms)
        del rules.deck[1:]
        player.wait_for(lambda: rules.strikes)
        first, last = rules.arms
        assert 3 <= last.seconds <= 6 < 10 <= first.seconds <= 14


def test_the_forty_symbols_are_told_apart(rng):
    pack = GesturePack.builtin("lemarchand")
    recognizer = Recognizer(pack)
    for name in pack.names * 3:
        assert recognizer.classify(perform(pack.examples(name)[0].points, rng).points).name == name


def test_touch_turns_the_box_and_then_a_pen_draws_over_it(playing):
    with playing("lemarchand") as player:
        rules = player.rules
        player.wait_for(lambda: rules.arms)
        symbol = rules.arms[0].request.gesture
        x, y = rules.box.place_of(symbol)
        for kind in (pygame.FINGERDOWN, pygame.FINGERUP):
            player.post(kind, x=x / 1280, y=y / 720, finger_id=1, touch_id=1)
        assert rules.box.framed == symbol
        player.drag(
            fit(rules.pack.examples(symbol)[0].points, pygame.Rect(CENTER - (90, 90), (180, 180)))
        )
        assert rules.completed == 1
        assert symbol not in rules.box.symbols


def test_a_short_siege_has_several_arms_at_once_and_shows_each_symbol(playing):
    crowds = []

    def look():
        crowds.append(len(player.rules.arms))
        assert player.rules.wanted <= set(player.rules.box.symbols)

    with playing("lemarchand") as player:
        player.finish(each_frame=look)
    assert max(crowds) >= 3


def test_a_player_of_usual_pace_is_not_overrun_while_collecting(playing):
    with playing("sleepy-town", short=False, samples=2) as player:
        player.finish(hand=Hand(0, "usual"))
    assert player.rules.faints == 0 and player.rules.rating > 0.85


def test_the_leader_replays_a_recorded_path_at_its_own_speed(playing, tmp_path):
    pack, path = GesturePack(), [(0, 0), (300, 0), (300, 100)]
    pack.add("path", path, times=[0, 1, 3])
    pack.save(tmp_path / "paths.yaml")
    with playing("follow-the-leader", leader=str(tmp_path / "paths.yaml")) as player:
        places = np.array([player.rules.leader.ahead(i / 60) for i in range(600)])
    steps = np.diff(places, axis=0).round(1).tolist()
    replayed = [[5, 0]] * 59 + [[5, 0]] + [[0, 0.8]] * 119
    assert any(steps[i : i + len(replayed)] == replayed for i in range(len(steps)))


def test_a_player_teaches_their_handwriting(playing):
    with playing("sleepy-town", pack_of("circle")) as player:
        player.round.leave()
        teach(player.app, player.setup, player.title.show)
        player.drag(SCRIBBLE + np.array([600, 400]))
        player.post(pygame.KEYDOWN, key=pygame.K_RETURN)
        player.wait(2)
        assert player.app.scene is player.title
        (saved,) = player.setup.options.out.glob("*.yaml")
        for pack in (player.setup.pack, GesturePack.load(saved)):
            assert Recognizer(pack).classify(SCRIBBLE).name == "circle"


def test_arcade_can_be_taught_too(playing):
    with playing("sleepy-town") as player:
        player.round.leave()
        player.title.show()
        player.do(player.hand.click(pygame.Vector2(460, 616)))
        player.wait(0.1)
        asked = player.app.scene.rules.request.gesture
        before = len(player.setup.arcade_pack.examples(asked))
        player.drag(SCRIBBLE + np.array([600, 400]))
        player.post(pygame.KEYDOWN, key=pygame.K_RETURN)
        player.app.scene.leave()
        assert len(player.setup.arcade_pack.examples(asked)) == before + 1


def test_a_game_can_be_played_with_another_matcher(playing):
    with playing("standard", matcher="penny-pincher") as player:
        assert player.finish().header.recognition["matcher"] == "penny-pincher"


@pytest.mark.parametrize("driver", ["dummy", "no such driver"])
def test_sound_plays_with_a_device_and_is_silent_without(monkeypatch, driver):
    monkeypatch.setenv("SDL_AUDIODRIVER", driver)
    with open_app("test") as app:
        app.speaker.tune_to(GAMES["lemarchand"].theme)
        app.speaker.play("success")
        assert bool(pygame.mixer.get_init() and pygame.mixer.get_busy()) == (driver == "dummy")


def test_the_command_plays_records_scores_and_replays(tmp_path):
    (tmp_path / "settings.yaml").write_text("citizens: 2\ntutorial: false\n")
    options = [
        "--settings",
        tmp_path / "settings.yaml",
        "--participant",
        "../p 1",
        "--screenshot",
        tmp_path / "play.png",
    ]
    output = tdg(
        "play",
        "sleepy-town",
        "--autoplay",
        "--headless",
        "--seed",
        5,
        "--out",
        tmp_path / "out",
        *options,
    )
    (path,) = find_recordings(tmp_path / "out")
    header = Recording.load(path).header
    assert str(path) in output
    assert (header.participant, header.seed, header.settings["citizens"]) == ("../p 1", 5, 2)
    assert pygame.image.load(tmp_path / "play.png").get_size() == (1280, 720)
    assert "sleepy-town: first attempts, synthetic" in tdg("eval", tmp_path / "out")
    assert "triangle_chain" in tdg("replay", path)
    assert "triangle_chain" not in tdg("replay", "lemarchand", path)


def test_what_would_stop_play_is_said_before_it_starts(tmp_path):
    (tmp_path / "settings.yaml").write_text("citizen: 2\n")
    play = ("play", "sleepy-town", "--autoplay", "--headless")
    assert "Cannot save recordings" in tdg(*play, "--out", "/proc", status=1)
    assert "unknown field `citizen`" in tdg(
        *play, "--out", tmp_path, "--settings", tmp_path / "settings.yaml", status=1
    )
    assert "Choose from" in tdg("play", "chess", status=1)
    assert find_recordings(tmp_path) == []


@EACH_GAME
def test_a_real_pointer_draws_in_a_real_resized_window(name, display, tmp_path):
    def recognized():
        return [
            each.recognized
            for path in find_recordings(tmp_path)
            for each in Recording.load(path).all(Stroke)
        ]

    pack_of("zigzag").save(tmp_path / "pack.yaml")
    (tmp_path / "settings.yaml").write_text("tutorial: false\n")
    options = [
        "--out",
        tmp_path,
        "--pack",
        tmp_path / "pack.yaml",
        "--settings",
        tmp_path / "settings.yaml",
    ]
    with window(display, "-m", "tdg_runtime", "play", name, *options) as game:
        game.until(lambda: find_recordings(tmp_path), lambda: game.xdotool("key", "Return"))
        game.resize(1600, 900)
        zigzag = perform(
            [(1240, 300), (1450, 300), (1240, 500), (1450, 500)],
            np.random.default_rng(0),
            seconds=0.7,
        ).points
        game.until(lambda: "zigzag" in recognized(), lambda: game.draw(zigzag))
    stroke = next(
        each for each in Recording.load(find_recordings(tmp_path)[0]).all(Stroke) if each.recognized
    )
    assert stroke.points[0] == pytest.approx(zigzag[0] * 0.8, abs=4)
