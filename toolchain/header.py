"""Writes the C side of `core/api/`: the header, and the functions that pick a vector width."""

import ast
import ctypes
import inspect
import re
import textwrap
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from numba import types

from tdg_runtime.core import api, interface
from tdg_runtime.core.api.arguments import READ_ONLY
from toolchain.emit import STATUS_OFFSET
from toolchain.kinds import HostPointer, Instance, hints_of, kind_of
from toolchain.objects import Function

_SCALARS = {types.int64: "int64_t", types.float64: "double", types.uint8: "char"}
_HANDLES = {"Session": "tdg_session", "PitchPipe": "tdg_filter"}
_OPENING = """\
/* tdg.h: the C interface of tdg-runtime's core. docs/c.md is its guide.
 *
 * Every function returns 0 or a count if it succeeds, and a negative TDG_ERROR_ code if it fails.
 * A pointer may be null only where it is marked so. Nothing that is passed in is kept after the call.
 * Names in `backticks` are those here, without their prefix.
 *
 * `python -m toolchain header` writes this file from tdg_runtime/core/api/ and interface.py.
 */
#ifndef TDG_H
#define TDG_H

#include <stdint.h>

#ifndef TDG_API
#define TDG_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tdg_session tdg_session;
typedef struct tdg_filter tdg_filter;
"""
_CLOSING = "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n"


def header() -> str:
    return "\n".join([_OPENING, *_constants_and_records(), *_declarations()]) + "\n" + _CLOSING


def dispatchers(widths: list[str]) -> str:
    """Each entry point checks its pointers, calls the copy for this processor, and maps its status."""
    return "\n".join(_dispatcher(each, widths) for each in api.ENTRY_POINTS)


def _comment(text: str, indent: str = "") -> str:
    paragraphs = (
        textwrap.wrap(each, 94 - len(indent)) for each in inspect.cleandoc(text).split("\n\n")
    )
    body = f"\n{indent} *\n{indent} * ".join(f"\n{indent} * ".join(lines) for lines in paragraphs)
    return f"{indent}/* {body} */"


def _documented(module: Any, body: list[ast.stmt]) -> Iterator[tuple[Any, str, str]]:
    """Each statement, with the comment that heads its section, and the docstring that follows it."""
    lines = inspect.getsource(module).splitlines()
    for statement, following in pairwise([*body, ast.Pass()]):
        above = [
            line for line in lines[max(statement.lineno - 4, 0) : statement.lineno - 1] if line
        ]
        heading = above[-1][2:] if above and above[-1].startswith("# ") else ""
        docstring = getattr(following, "value", None) if isinstance(following, ast.Expr) else None
        yield statement, heading, str(getattr(docstring, "value", ""))


def _constants_and_records() -> Iterator[str]:
    for statement, heading, words in _documented(
        interface, ast.parse(inspect.getsource(interface)).body
    ):
        if (
            isinstance(statement, ast.Assign)
            and (name := ast.unparse(statement.targets[0])).isupper()
        ):
            yield from ["", _comment(heading)] if heading else []
            yield from [_comment(words)] if words else []
            value = getattr(interface, name)
            yield f"#define TDG_{name} " + (f"({value})" if value < 0 else str(value))
        elif isinstance(statement, ast.ClassDef):
            record = getattr(interface, statement.name)
            yield from ["", *([_comment(record.__doc__)] if ast.get_docstring(statement) else [])]
            yield "typedef struct {"
            for field, _, meaning in _documented(interface, statement.body):
                if isinstance(field, ast.AnnAssign):
                    name = ast.unparse(field.target)
                    yield from [_comment(meaning, "    ")] if meaning else []
                    yield f"    {_c_type(kind_of(hints_of(record)[name]))}{name};"
            yield f"}} tdg_{statement.name.lower()};"


def _declarations() -> Iterator[str]:
    for section in api.SECTIONS:
        yield from ["", f"/* ---- {str(section.__doc__).rstrip('.')} ---- */"]
        for function in api.ENTRY_POINTS:
            if function.__module__ == section.__name__:
                unbroken = _prototype(function).replace(" ", "\0").replace(",\0", ", ") + ";"
                yield from ["", _comment(function.__doc__ or "")]
                yield textwrap.fill(unbroken, 100, subsequent_indent="    ").replace("\0", " ")


def _c_type(kind: Any) -> str:
    if isinstance(kind, HostPointer):
        return f"{_SCALARS[kind.item]} *"
    if isinstance(kind, Instance):
        record = issubclass(kind.cls, ctypes.Structure)
        return (
            f"tdg_{kind.cls.__name__.lower()}" if record else _HANDLES[kind.cls.__name__]
        ) + " *"
    return f"{_SCALARS[kind]} "


def parameters_of(function: Function) -> Iterator[tuple[str, str, bool]]:
    """For each parameter: its C type, its name, and whether it may be null."""
    for name, hint in hints_of(function).items():
        if name != "return":
            written = inspect.signature(function).parameters[name].annotation
            constant = READ_ONLY in getattr(_without_none(written), "__metadata__", ())
            yield (
                "const " * constant + _c_type(kind_of(hint)),
                name,
                _without_none(written) is not written,
            )


def _without_none(hint: Any) -> Any:
    return hint.__args__[0] if type(None) in getattr(hint, "__args__", ()) else hint


def _handle(function: Function) -> str:
    """The C type of the object that a function returns, or "". C gets it through an `out` parameter."""
    kind = kind_of(hints_of(function)["return"])
    return _c_type(kind) if isinstance(kind, Instance) else ""


def _prototype(function: Function) -> str:
    listed = [
        f"{kind}{name}{' /* or null */' * optional}"
        for kind, name, optional in parameters_of(function)
    ]
    listed += [f"{_handle(function)}*out"] * bool(_handle(function))
    return f"TDG_API int64_t tdg_{function.__name__}({', '.join(listed)})"


def _dispatcher(function: Function, widths: list[str]) -> str:
    """The C source of one exported function.

    A numba function takes pointers for its result and for an exception, and returns a status. Both
    0 and -2 (it returned `None`) mean success.
    """
    parameters, name = list(parameters_of(function)), f"tdg_{function.__name__}"
    kinds = ", ".join(re.sub(r".*\*", "const void *", kind) for kind, *_ in parameters)
    arguments = ", ".join(each for _, each, _ in parameters)
    needed = [each for kind, each, optional in parameters if "*" in kind and not optional]
    missing = " || ".join(f"!{each}" for each in needed + ["out"] * bool(_handle(function)))
    calls = " : ".join(
        f"width == {i} ? {name}_{width}(&result, &exception, {arguments})"
        for i, width in enumerate(widths)
    )
    outcome = "(*out = (void *)result, 0)" if _handle(function) else "result"
    outcome = "0" if hints_of(function)["return"] is type(None) else outcome
    return f"""\
{"".join(f"int32_t {name}_{width}(int64_t *, void **, {kinds});" for width in widths)}
{_prototype(function)} {{
    int64_t result = 0; void *exception;
    if ({missing or 0}) return TDG_ERROR_ARGUMENT;
    int32_t status = {calls} : 1;
    if (status == 0 || status == -2) return {outcome};
    return status < {STATUS_OFFSET} ? status - ({STATUS_OFFSET}) : TDG_ERROR_INTERNAL;
}}"""
