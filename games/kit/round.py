"""A round in play: routes input to the rules and the recogniser, and records all of it."""

from collections.abc import Callable

import msgspec
import pygame

from tdg_games.kit import art, hud
from tdg_games.kit.app import App, Scene
from tdg_games.kit.arcade import Run
from tdg_games.kit.assist import Assist
from tdg_games.kit.display_log import DisplayLog
from tdg_games.kit.effects import Effects
from tdg_games.kit.game_setup import GameSetup
from tdg_games.kit.menu import Button, Menu, column
from tdg_games.kit.rules import Settings
from tdg_games.kit.theme import CANVAS, Theme
from tdg_runtime import Recognizer
from tdg_runtime.osc import forward
from tdg_runtime.pygame import GestureInput, Report, pointer_report
from tdg_runtime.recording import Recorder, Sample

STEP = 1 / 60  # seconds; the rules advance in fixed steps, whatever the frame rate
LONGEST_LIFT = 1.6  # seconds between strokes, after which no drawing can still be unfinished
RESULTS_DELAY = 1.2  # seconds from the last gesture to the results


class Round(Scene):
    """`then` is called with this round when it has finished or the player has left it."""

    def __init__(
        self, app: App, setup: GameSetup, settings: Settings, then: Callable[["Round"], object]
    ) -> None:
        game, options, seed = setup.game, setup.options, setup.next_seed()
        self._app, self._theme, self._then = app, game.theme, then
        arcade = game.arcade if settings.mode == "arcade" else None
        pack = setup.arcade_pack if arcade else setup.pack
        continuous = getattr(settings, "continuous", False)
        self.gestures = GestureInput(
            pack,
            continuous=continuous,
            # A budget would tie a bot's round to real time.
            budget_ms=None if options.autoplay else 1.0,
            clock=lambda: self.rules.now,
            inflation=settings.inflation,
            matcher=settings.matcher,
        )
        if options.send:
            forward(self.gestures, *options.send)
        self.recorder = self.gestures.recorder = Recorder(
            options.out,
            pack,
            game=game.name,
            participant=options.participant,
            synthetic=options.autoplay,
            seed=seed,
            canvas=CANVAS.size,
            settings=msgspec.to_builtins(settings),
            recognition=self.gestures.settings,
            condition=options.condition,
            practice=options.practice,
            mode="arcade" if arcade else "collect",
        )
        print(f"Recording to {self.recorder.path}", flush=True)
        self.rules = (arcade or game).rules(settings, pack, seed, self.recorder)
        self._view, self._effects = game.view(self.rules), Effects(game.theme)
        self._pause = Menu(
            app,
            game.theme,
            [Button("II", self.pause, pygame.Rect(1216, 16, 48, 48), pygame.K_ESCAPE)],
            navigable=False,
        )
        # Assisted strokes are classified again without the help, for the recording. That is
        # impossible with no button, so there is no assist then.
        self._assist = Assist(self.gestures) if settings.assist and not continuous else None
        self._plain = (
            Recognizer(pack, reject=False, **self.gestures.settings) if self._assist else None
        )
        self._display = DisplayLog(self.recorder)
        self._pauses_itself = not options.autoplay
        self._claimed: set[str] = set()
        self._behind = self._finished_for = self._lifted_for = 0.0
        self._stage = -1
        app.speaker.tune_to(game.theme, self.rules.run.stages if self.rules.run else ())

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.WINDOWFOCUSLOST:
            if self._pauses_itself:
                self.pause()
        elif self._pause.handle(event) or self.rules.done:
            pass
        elif event.type in (pygame.KEYDOWN, pygame.MOUSEWHEEL):
            self.rules.key(event)
        elif report := pointer_report(event):
            self._display.see(event, report)
            if not self._steer(report):
                self.gestures.process(event)
        else:
            self.gestures.process(event)

    def update(self, dt: float) -> None:
        rules = self.rules
        self._deliver_gestures(dt)
        rules.now += dt
        self._behind += dt
        # Half a step of slack, so that 60 Hz frames get one step each.
        while self._behind > STEP / 2:
            self._behind -= STEP
            if rules.run:
                rules.run.step(STEP)
            if not (rules.run and rules.done):
                rules.step(STEP)
        if rules.run:
            self._follow_stage(rules.run)
        if self._assist:
            self._assist.update(rules.expected, rules.needs_guide, rules.now)
        self._display.count_frame(dt, rules.now)
        self._effects.step(dt)
        for cue in rules.cues:
            self._effects.show(cue, self._app.reduced_motion)
            self._app.speaker.play(cue.kind)
        rules.cues.clear()
        self.recorder.flush()
        self._finished_for += dt * rules.done
        if self._finished_for > RESULTS_DELAY:
            self.leave()

    def draw(self, screen: pygame.Surface) -> None:
        theme = self._theme
        self.draw_world(screen)
        self._view.draw_hud(screen)
        self._pause.draw(screen)
        if self.rules.run:
            hud.banner(screen, theme, self.rules.run, self._app.reduced_motion)
        if hint := self.rules.hint:
            width = art.text(screen, hint, 28, theme.text, center=(640, 680)).width
            art.panel(
                screen,
                pygame.Rect(616 - width // 2, 655, width + 48, 48),
                theme.panel,
                24,
                theme.accent,
            )
            art.text(screen, hint, 28, theme.text, center=(640, 680))

    def draw_world(self, screen: pygame.Surface) -> None:
        self._view.draw(screen, self._app.time)
        if self._assist:
            self._assist.draw(screen, self._theme.ink)
        self.gestures.draw(screen, self._theme.ink, 7, glow=not self.rules.continuous)
        self._effects.draw(screen, self.rules.camera)

    def pause(self) -> None:
        self.gestures.cancel()
        self._claimed.clear()
        self.rules.let_go()
        self.rules.end_drawing()
        self._app.speaker.hold(True)
        self._app.scene = Paused(self._app, self, self._theme)

    def carry_on(self) -> None:
        self._app.scene = self
        self._app.speaker.hold(False)

    def leave(self) -> None:
        self.close()
        self._then(self)

    def close(self) -> None:
        self._display.write(self.rules.now)
        self.recorder.close(self.rules.now, self.rules.done)

    def _deliver_gestures(self, dt: float) -> None:
        rules, events = self.rules, self.gestures.update()
        rules.drawing = not rules.continuous and self.gestures.stats.sources > 0
        for event in events:
            if self._assist and self._plain and event.nearest:
                match, event.guided = self._plain.classify(event.strokes), self._assist.guided
                event.plain = (
                    (match.name * match.accepted, match.confidence) if match else ("", 0.0)
                )
            if not rules.done:
                rules.gesture(event)
        self._lifted_for = 0.0 if rules.drawing else self._lifted_for + dt
        if (events and not rules.drawing) or self._lifted_for > LONGEST_LIFT:
            rules.end_drawing()
            if self._assist:
                self._assist.guided = False

    def _follow_stage(self, run: Run) -> None:
        self._app.speaker.follow(run)
        if run.number != self._stage:
            self._stage = run.number
            self._app.speaker.play("stage")

    def _steer(self, report: Report) -> bool:
        """Pass a pointer's report to the rules. True if they claim it, so it is not a gesture."""
        source, action, position = report
        if action == "hover" and source in self._claimed:  # its release was lost
            report, action = report._replace(action="release"), "release"
        if action == "press":
            (self._claimed.add if self.rules.claim(report) else self._claimed.discard)(source)
        claimed = source in self._claimed
        if action == "press" and not (claimed or self.rules.continuous):
            self._lifted_for = 0.0
            self.rules.begin_drawing()
        self.rules.point(report, claimed)
        if claimed:
            self.recorder.write(Sample(self.rules.now, source, action, list(position)))
        if action == "release":
            self._claimed.discard(source)
        return claimed


class Paused(Scene):
    def __init__(self, app: App, paused: Round, theme: Theme) -> None:
        self._round, self._theme = paused, theme
        self._picture = art.dimmed(paused.draw_world)
        buttons = column(
            250,
            [
                ("Carry on", paused.carry_on),
                (lambda: f"Sound: {'off' if app.speaker.muted else 'on'}", app.speaker.toggle),
                (
                    lambda: f"Motion: {'reduced' if app.reduced_motion else 'full'}",
                    app.toggle_reduced_motion,
                ),
                ("Full screen", app.toggle_fullscreen),
                ("Leave the round", paused.leave),
            ],
        )
        buttons[0].key = pygame.K_ESCAPE
        self._menu = Menu(app, theme, buttons)

    def handle(self, event: pygame.event.Event) -> None:
        self._menu.handle(event)

    def draw(self, screen: pygame.Surface) -> None:
        screen.blit(self._picture, (0, 0))
        art.text(screen, "Paused", 84, self._theme.text, center=(640, 170))
        self._menu.draw(screen)

    def close(self) -> None:
        self._round.close()
