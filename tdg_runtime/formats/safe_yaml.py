"""YAML that holds only text, lists and mappings. Schemas give the text its types."""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import takewhile
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml
from msgspec import inspect

from tdg_runtime.errors import FileError
from tdg_runtime.formats.files import read_text
from tdg_runtime.jobs import breathe

DEEPEST = 16  # levels of nesting allowed, which bounds the recursion
Schema = TypeVar("Schema")


def load(path: Path) -> Any:
    """Read a file. Every scalar stays text, so a gesture named `no` or `8` keeps its name."""
    return parse(path, read_text(path))


def parse(path: Path, text: str) -> Any:
    try:
        return _document(_events(text))
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise FileError(f"{path}{line}: Cannot read this YAML: {error.problem}.") from None
    except yaml.YAMLError as error:
        raise FileError(f"{path}: Cannot read this YAML: {str(error).splitlines()[0]}.") from None


def convert(path: Path, document: object, schema: type[Schema]) -> Schema:
    try:
        return msgspec.convert(respelled(document, schema), schema, strict=False)
    except msgspec.ValidationError as error:
        raise FileError(f"{path}: {error}.") from None


def respelled(document: object, schema: type) -> object:
    """Turn YAML spellings such as `yes`, `.5` and `~` into values, unless the schema wants text."""
    return _respelled(document, inspect.type_info(schema))


def _respelled(value: object, kind: inspect.Type) -> object:
    match value, kind:
        case _, inspect.UnionType(types=options):
            if kind.includes_none and isinstance(value, str) and value.lower() in ("", "~", "null"):
                return None
            if not any(isinstance(each, inspect.StrType) for each in options):
                return reduce(_respelled, options, value)
        case dict(), inspect.StructType(fields=fields):
            kinds = {each.encode_name: each.type for each in fields}
            return {k: _respelled(v, kinds[k]) if k in kinds else v for k, v in value.items()}
        case dict(), inspect.DictType(value_type=inner):
            return {name: _respelled(each, inner) for name, each in value.items()}
        case list(), inspect.CollectionType(item_type=inner):
            return [_respelled(each, inner) for each in value]
        case str(), inspect.BoolType():
            return yaml.constructor.SafeConstructor.bool_values.get(value.lower(), value)
        case str(), inspect.IntType() | inspect.FloatType():
            with suppress(ValueError):
                return int(value) if isinstance(kind, inspect.IntType) else float(value)
    return value


def read_settings(path: Path, schema: type[Schema]) -> Schema:
    """Read a YAML mapping into a `msgspec.Struct`. An empty file gives the defaults."""
    return convert(path, load(path) or {}, schema)


def key(name: str, indent: int) -> str:
    """The line that opens a mapping's entry, quoted if need be."""
    style = None if name.isprintable() else '"'  # double quotes escape Unicode line breaks
    entry = yaml.safe_dump({name: []}, allow_unicode=True, width=2**20, default_style=style)
    entry = entry.removesuffix(" []\n")
    return "".join(f"{' ' * indent}{line}\n" for line in entry.split("\n"))


def _events(text: str) -> Iterator[yaml.Event]:
    """Parse event by event, so that a `Job` can be suspended in the middle of a large file."""
    for event in yaml.parse(text, yaml.CBaseLoader):
        breathe()
        if isinstance(event, yaml.AliasEvent):
            raise _refusal("aliases are not allowed", event)
        if tag := getattr(event, "tag", None):
            raise _refusal(f"tags such as {tag} are not allowed", event)
        if isinstance(event, yaml.NodeEvent | yaml.CollectionEndEvent):
            yield event


def _document(events: Iterator[yaml.Event]) -> Any:
    document = _value(first, events, 0) if (first := next(events, None)) else None
    if more := next(events, None):
        raise _refusal("it holds more than one document", more)
    return document


def _value(first: yaml.Event, events: Iterator[yaml.Event], depth: int) -> Any:
    if isinstance(first, yaml.ScalarEvent):
        return first.value
    if depth >= DEEPEST:
        raise _refusal(f"it is nested more than {DEEPEST} deep", first)
    inside = takewhile(lambda each: not isinstance(each, yaml.CollectionEndEvent), events)
    if isinstance(first, yaml.SequenceStartEvent):
        return [_value(each, events, depth + 1) for each in inside]
    mapping = {}
    for name in inside:
        if not isinstance(name, yaml.ScalarEvent):
            raise _refusal("a key must be text", name)
        if name.value in mapping:  # PyYAML would silently keep only the last
            raise _refusal(f"{name.value!r} appears twice", name)
        mapping[name.value] = _value(next(events), events, depth + 1)
    return mapping


def _refusal(problem: str, event: yaml.Event) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)  # type: ignore[arg-type]
