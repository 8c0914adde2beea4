"""Takes one participant through a protocol, from wherever they had got to."""

import random
import sys
from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import structs

from tdg_apps.study.forms import Notice, pages
from tdg_apps.study.protocol import Condition, Protocol
from tdg_apps.study.question_forms import form_for
from tdg_apps.study.questions import NO_ANSWER, Question
from tdg_apps.study.workload import Workload
from tdg_games.kit.app import App, Scene
from tdg_games.kit.game_setup import GameSetup
from tdg_games.kit.round import Round
from tdg_games.kit.rules import Settings
from tdg_runtime import Example, FileError, GesturePack
from tdg_runtime.formats import file_names
from tdg_runtime.recording import (
    SHEET,
    End,
    Prompt,
    PromptEnd,
    Recording,
    Review,
    Sheet,
    Stroke,
    find_recordings,
    load_recordings,
    prepare_folder,
)

# Each step makes a scene from the function that takes its answer, and is then sent that answer.
Step = Callable[[Callable[[Any], object]], Scene]
Steps = Generator[Step, Any, None]


class Visit:
    def __init__(
        self,
        protocol: Protocol,
        setups: dict[str, GameSetup],
        out: Path,
        participant: str,
        synthetic: bool,
    ) -> None:
        self._protocol, self._setups = protocol, setups
        self.folder = out / next(file_names([participant]))
        self._path = self.folder / SHEET
        self.setup = next(iter(setups.values()))
        """That of the latest round."""
        self.finished = False
        self.stopped_by: str | None = None
        """The question whose answer ended the visit."""
        self._left_out: set[str] = set()
        """The folder is read before every round, and each empty recording is named once."""
        if self._path.exists():
            self.sheet = sheet = Sheet.load(self._path)
            if (sheet.study, sheet.participant, sheet.synthetic, set(sheet.order)) != (
                protocol.title,
                participant,
                synthetic,
                set(protocol.orders(sheet.group)[0]),
            ):
                who = "a bot" if sheet.synthetic else "a person"
                raise FileError(
                    f"{self.folder}: This holds {sheet.participant!r}, {who} in "
                    f"{sheet.study!r} with {', '.join(sheet.order)}. Choose another ID or "
                    "--out."
                )
        else:
            others = (Sheet.load(path) for path in out.glob(f"*/{SHEET}"))
            group, order = protocol.assign(
                participant, [each.order for each in others if each.synthetic == synthetic]
            )
            self.sheet = Sheet(
                study=protocol.title,
                participant=participant,
                synthetic=synthetic,
                order=order,
                group=group,
            )

    def start(self, app: App) -> None:
        self._app, self._steps = app, self._all_steps()
        self._advance(None)

    def _advance(self, answer: object) -> None:
        try:
            self._app.scene = self._steps.send(answer)(self._advance)
        except StopIteration:
            self._app.scene = Scene()
            self._app.quit()

    def _all_steps(self) -> Steps:
        protocol, sheet = self._protocol, self.sheet
        if not self._path.exists():  # nothing is stored without consent
            texts, page = pages(protocol.consent), 0
            while page < len(texts):
                choices = [
                    "I agree" if page == len(texts) - 1 else "Next page",
                    *["Back"] * (page > 0),
                    "I do not agree",
                ]
                answer = yield self._notice(protocol.title, texts[page], *choices)
                if answer == choices[-1]:
                    return
                page += 1 if answer == choices[0] else -1
        yield from self._opening_questions()
        conditions = {each.name: each for each in protocol.all_conditions}
        for number, name in enumerate(sheet.order, 1):
            if not self.stopped_by:
                if name not in sheet.workload and name not in sheet.after:
                    yield from self._condition(
                        conditions[name], f"Part {number} of {len(sheet.order)}"
                    )
                yield from self._questions_after(conditions[name])
        self.finished = not self.stopped_by
        last = (
            "That was the last part."
            if self.finished
            else "That is all that we need to ask of you."
        )
        yield self._notice("Thank you", [last], "Close")

    def _opening_questions(self) -> Steps:
        """Nothing is stored until the answers show that this person may take part."""
        questions, answers = self._protocol.questions, self.sheet.answers
        for i, question in enumerate(questions):
            if not any(each.can_stop for each in questions[i:]):
                self._save()
            if question.ask not in answers:
                answers[question.ask] = yield self._form(question)
            answer = answers[question.ask]
            if question.stops(answer) or (question.can_stop and answer == NO_ANSWER):
                self.stopped_by = question.ask
                return
        self._save()

    def _questions_after(self, condition: Condition) -> Steps:
        sheet, name = self.sheet, condition.name
        if self._protocol.workload and name not in sheet.workload:
            sheet.workload[name] = yield partial(
                Workload, self._app, "How was that part?", self._footer
            )
            self._save()
        answers = sheet.after.setdefault(name, {})
        for question in self._protocol.after + condition.after:
            if question.ask not in answers:
                answers[question.ask] = yield self._form(question)
                sheet.scales |= {question.ask: question.scale} if question.scale else {}
                self._save()
            if question.stops(answers[question.ask]):
                self.stopped_by = question.ask
                return

    def _save(self) -> None:
        prepare_folder(self.folder)
        self.sheet.save(self._path)

    def _form(self, question: Question) -> Step:
        return partial(form_for, self._app, question, self._footer)

    def _condition(self, condition: Condition, part: str) -> Steps:
        """Participants are not told a condition's name, which might sway them."""
        setup = self._setups[condition.name]
        setup = replace(
            setup, options=replace(setup.options, out=self.folder, condition=condition.name)
        )
        if condition.templates:
            setup.pack = self._own_pack(setup.pack, condition.templates)
        game, settings = setup.game, setup.settings
        heading, blurb = f"{part}: {game.title}", pages(game.blurb)[0]
        practice = replace(setup, options=replace(setup.options, practice=True))
        if self._protocol.practice and game.name not in self.sheet.practised:
            yield self._notice(
                heading,
                [
                    *blurb,
                    "",
                    "First comes a practice, which does not count. Leave it when you feel ready.",
                ],
                "Practise",
            )
            yield self._round(
                practice, structs.replace(settings, samples=1, short=True, tutorial=True)
            )
            self.sheet.practised.append(game.name)
            self._save()
        while rest := self._rest(condition.name, settings, len(setup.pack)):
            choices = [
                "Carry on" if rest.already else "Begin",
                *["Practise"] * self._protocol.practice,
            ]
            if (
                yield self._notice(
                    heading, [*blurb, "", "This round counts. Rest first if you like."], *choices
                )
            ) == "Practise":
                yield self._round(practice, structs.replace(settings, samples=1, short=True))
            else:
                yield self._round(setup, rest)

    @property
    def _footer(self) -> str:
        return (
            f"Participant {self.sheet.participant}. You may close the window at any time, and "
            "carry on later."
        )

    def _notice(self, heading: str, lines: list[str], *choices: str) -> Step:
        return partial(Notice, self._app, heading, self._footer, lines, choices)

    def _round(self, setup: GameSetup, settings: Settings) -> Step:
        self.setup = setup
        return partial(Round, self._app, setup, settings)

    def _recordings(self, condition: str) -> list[Recording]:
        left_out: list[str] = []
        recordings = list(load_recordings(find_recordings(self.folder), left_out))
        for note in left_out:
            if note not in self._left_out:
                self._left_out.add(note)
                print(f"Left out {note}", file=sys.stderr)
        return [
            each
            for each in recordings
            if each.header.condition == condition and not each.header.practice
        ]

    def _rest(self, condition: str, settings: Settings, gestures: int) -> Settings | None:
        """A round without the requests that were answered or given up, if any are left."""
        asked: list[str] = []
        for recording in self._recordings(condition):
            if any(end.finished for end in recording.all(End)):
                return None
            answered = {each.prompt for each in recording.all(Stroke)}
            ended = {
                end.prompt
                for end in recording.all(PromptEnd)
                if end.outcome == "given up" or (end.outcome == "done" and end.prompt in answered)
            }
            asked += [each.gesture for each in recording.all(Prompt) if each.id in ended]
        rest = structs.replace(settings, already=tuple(asked))
        return rest if rest.length(gestures) > 0 else None

    def _own_pack(self, pack: GesturePack, count: int) -> GesturePack:
        """A gesture that the participant has not drawn keeps the study's own examples."""
        assert self._protocol.baseline
        drawn: list[tuple[str | None, Example]] = []
        for recording in self._recordings(self._protocol.baseline.name):
            review, done = Review(recording), {end.prompt for end in recording.all(PromptEnd)}
            drawn += [
                (review.truth(each), each.example)
                for each in recording.all(Stroke)
                if each.prompt in done
            ]
        random.Random(self.sheet.participant).shuffle(drawn)
        own = {name: [example for truth, example in drawn if truth == name] for name in pack}
        return pack.with_examples(
            (name, each) for name in pack for each in own[name][:count] or pack.examples(name)
        )
