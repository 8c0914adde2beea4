"""What a study asks of each participant, and in which order."""

import itertools
import re
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from tdg_apps.study.questions import Question, Words
from tdg_assets import PROTOCOLS
from tdg_runtime import FileError
from tdg_runtime.formats import read_settings


class Condition(msgspec.Struct, forbid_unknown_fields=True):
    name: Words
    game: str
    settings: dict[str, Any] = {}
    templates: Annotated[int, msgspec.Meta(ge=0)] = 0
    """Play with this many of the participant's own baseline strokes of each gesture."""
    group: Words | None = None
    """Only this group of participants plays it. With `None`, everyone does."""
    after: list[Question] = []
    """Asked after this condition alone."""


class Protocol(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    version: Literal[1] = 1
    title: Words
    consent: Annotated[str, msgspec.Meta(min_length=1, max_length=50_000)]
    pack: str = "town"
    questions: list[Question] = []
    after: list[Question] = []
    """Asked after each condition."""
    workload: bool = True
    """Whether NASA-TLX follows each condition."""
    practice: bool = True
    baseline: Condition | None = None
    """It comes first, and is not counterbalanced."""
    conditions: Annotated[list[Condition], msgspec.Meta(min_length=1, max_length=12)]

    @property
    def all_conditions(self) -> list[Condition]:
        return [self.baseline, *self.conditions] if self.baseline else self.conditions

    @property
    def groups(self) -> list[str | None]:
        return [*dict.fromkeys(each.group for each in self.conditions if each.group)] or [None]

    def orders(self, group: str | None = None) -> list[list[str]]:
        """Every order of up to three conditions, or else a balanced Latin square."""
        names = [each.name for each in self.conditions if each.group in (None, group)]
        first = [self.baseline.name] if self.baseline else []
        count = len(names)
        if count <= 3:
            rows = [list(each) for each in itertools.permutations(names)]
        else:
            steps = [(i + 1) // 2 if i % 2 else -(i // 2) for i in range(count)]
            rows = [[names[(row + step) % count] for step in steps] for row in range(count)]
            rows += [row[::-1] for row in rows] * (count % 2)
        return [first + row for row in rows]

    def assign(self, participant: str, taken: list[list[str]]) -> tuple[str | None, list[str]]:
        """A group and an order. A number in the ID picks them, on any machine; or else the least used."""
        if number := re.search(r"(\d+)\D*$", participant):
            turn, place = divmod(int(number[1]) - 1, len(self.groups))
            orders = self.orders(self.groups[place])
            return self.groups[place], orders[turn % len(orders)]
        group = min(self.groups, key=lambda each: sum(map(taken.count, self.orders(each))))
        return group, min(self.orders(group), key=taken.count)


def find_protocol(name: str) -> Path:
    builtin = {path.stem: path for path in PROTOCOLS.glob("*.yaml")}
    path = Path(name)
    if path.is_file():
        return path
    if name.removesuffix(".yaml") not in builtin:
        raise FileError(
            f"{name}: There is no such file. The built-in studies are {' and '.join(sorted(builtin))}."
        )
    return builtin[name.removesuffix(".yaml")]


def read_protocol(path: Path) -> Protocol:
    protocol = read_settings(path, Protocol)
    for kind, names in (
        ("conditions", [each.name for each in protocol.all_conditions]),
        ("questions", [each.ask for each in protocol.questions]),
        *(
            ("questions", [each.ask for each in protocol.after + condition.after])
            for condition in protocol.all_conditions
        ),
    ):
        if len(set(names)) < len(names):
            raise FileError(f"{path}: Two {kind} are both {Counter(names).most_common(1)[0][0]!r}.")
    baseline = protocol.baseline
    if any(each.templates for each in protocol.all_conditions) and (
        not baseline or baseline.templates
    ):
        raise FileError(f"{path}: `templates` come from a `baseline`, which has none of its own.")
    if baseline and baseline.group:
        raise FileError(f"{path}: Everyone plays the `baseline`, so it has no `group`.")
    if (beside := path.parent / protocol.pack).is_file():
        protocol.pack = str(beside)
    return protocol
