"""What a study asks of each participant, and in which order."""

import itertools
import re
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from tdg_assets import PROTOCOLS
from tdg_runtime import FileError
from tdg_runtime.formats import read_settings

Words = Annotated[str, msgspec.Meta(min_length=1, max_length=200)]


class Question(msgspec.Struct, forbid_unknown_fields=True):
    """It has no free text, so that nobody can type a name."""

    ask: Words
    choices: Annotated[list[Words], msgspec.Meta(min_length=2, max_length=12)]


class Condition(msgspec.Struct, forbid_unknown_fields=True):
    name: Words
    game: str
    settings: dict[str, Any] = {}
    templates: Annotated[int, msgspec.Meta(ge=0)] = 0
    """Play with this many of the participant's own baseline strokes of each gesture."""


class Protocol(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    version: Literal[1] = 1
    title: Words
    consent: Annotated[str, msgspec.Meta(min_length=1, max_length=50_000)]
    pack: str = "town"
    questions: list[Question] = []
    practice: bool = True
    baseline: Condition | None = None
    """It comes first, and is not counterbalanced."""
    conditions: Annotated[list[Condition], msgspec.Meta(min_length=1, max_length=12)]

    @property
    def all_conditions(self) -> list[Condition]:
        return [self.baseline, *self.conditions] if self.baseline else self.conditions

    def orders(self) -> list[list[str]]:
        """Every order of up to three conditions, or else a balanced Latin square."""
        names, first = (
            [each.name for each in self.conditions],
            [self.baseline.name] if self.baseline else [],
        )
        count = len(names)
        if count <= 3:
            rows = [list(each) for each in itertools.permutations(names)]
        else:
            steps = [(i + 1) // 2 if i % 2 else -(i // 2) for i in range(count)]
            rows = [[names[(row + step) % count] for step in steps] for row in range(count)]
            rows += [row[::-1] for row in rows] * (count % 2)
        return [first + row for row in rows]

    def order_for(self, participant: str, taken: list[list[str]]) -> list[str]:
        """By the number in the ID, which holds across machines, or else the least used order."""
        orders, counts = self.orders(), Counter(map(tuple, taken))
        if number := re.search(r"(\d+)\D*$", participant):
            return orders[(int(number[1]) - 1) % len(orders)]
        return min(orders, key=lambda order: counts[tuple(order)])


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
    ):
        if len(set(names)) < len(names):
            raise FileError(f"{path}: Two {kind} are both {Counter(names).most_common(1)[0][0]!r}.")
    baseline = protocol.baseline
    if any(each.templates for each in protocol.all_conditions) and (
        not baseline or baseline.templates
    ):
        raise FileError(f"{path}: `templates` come from a `baseline`, which has none of its own.")
    if (beside := path.parent / protocol.pack).is_file():
        protocol.pack = str(beside)
    return protocol
