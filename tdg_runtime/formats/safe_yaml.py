"""YAML that holds only text, lists and mappings. Schemas give the text its types."""

from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml

from tdg_runtime.errors import FileError
from tdg_runtime.formats.files import read_text
from tdg_runtime.jobs import breathe

DEEPEST = 16
Schema = TypeVar("Schema")


def load(path: Path) -> Any:
    """Read a file. Every scalar stays text, so a gesture named `no` or `8` keeps its name."""
    text = read_text(path)
    try:
        _refuse_tricks(text)
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise FileError(f"{path}{line}: Cannot read this YAML: {error.problem}.") from None
    except yaml.YAMLError as error:
        raise FileError(f"{path}: Cannot read this YAML: {str(error).splitlines()[0]}.") from None


def convert(path: Path, document: object, schema: type[Schema]) -> Schema:
    try:
        return msgspec.convert(document, schema, strict=False)
    except msgspec.ValidationError as error:
        raise FileError(f"{path}: {error}.") from None


def read_settings(path: Path, schema: type[Schema]) -> Schema:
    """Read a YAML mapping into a `msgspec.Struct`. An empty file gives the defaults."""
    return convert(path, load(path) or {}, schema)


def key(name: str, indent: int) -> str:
    """The line that opens a mapping's entry, quoted if need be."""
    style = None if name.isprintable() else '"'  # in which YAML's other line breaks are escaped
    entry = yaml.safe_dump({name: []}, allow_unicode=True, width=2**20, default_style=style)
    entry = entry.removesuffix(" []\n")
    return "".join(f"{' ' * indent}{line}\n" for line in entry.split("\n"))


class _Loader(yaml.CBaseLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        seen = set()
        for key, _ in node.value:  # left to itself, YAML keeps the last and loses the rest
            if key.value in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"{key.value!r} appears twice", problem_mark=key.start_mark
                )
            seen.add(key.value)
        return mapping


def _refuse_tricks(text: str) -> None:
    depth = 0
    for event in yaml.parse(text, yaml.CBaseLoader):
        breathe()
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(
            event, yaml.CollectionEndEvent
        )
        if isinstance(event, yaml.AliasEvent):
            problem = "aliases are not allowed"
        elif tag := getattr(event, "tag", None):
            problem = f"tags such as {tag} are not allowed"
        elif depth > DEEPEST:
            problem = f"it is nested more than {DEEPEST} deep"
        else:
            continue
        raise yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)  # type: ignore[arg-type]
