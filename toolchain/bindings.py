"""Writes the engines' side of `core/api/`: Godot's table of methods and its constants, and C#'s imports."""

import ctypes
from collections.abc import Iterator
from typing import Any

from tdg_runtime.core import api, interface
from toolchain.header import parameters_of
from toolchain.objects import Function

NOTICE = "`python -m toolchain header` writes this file from tdg_runtime/core/."
_SESSION = "tdg_session *"
_CALLS = [each for each in api.ENTRY_POINTS if each.__module__ != api.stages.__name__]
_RECORDS: dict[str, Any] = {
    f"tdg_{name.lower()} *": each
    for name, each in vars(interface).items()
    if isinstance(each, type) and issubclass(each, ctypes.Structure)
}
_CONSTANTS = {name: value for name, value in vars(interface).items() if name.isupper()}
# For each C type: Godot's type, the member of `Slot` in godot.c, and C#'s type.
_KINDS = {
    "int64_t ": ("GD_INT", "i", "long"),
    "double ": ("GD_FLOAT", "d", "double"),
    "char *": ("GD_BYTES", "p", "byte[]"),
    "int64_t *": ("GD_INTS", "p", "long[]"),
    "double *": ("GD_FLOATS", "p", "double[]"),
}


def godot_methods() -> str:
    """The C code that is appended to `godot.c`: a wrapper for each call, and the table of methods."""
    # Godot closes a session by freeing its object.
    calls = [each for each in _CALLS if each.__name__ != "close_session"]
    lines = [*map(_godot_fields, _RECORDS.values()), *map(_godot_call, calls)]
    table = ", ".join(map(_godot_method, calls))
    return "\n".join(
        [
            *lines,
            f"static const Method METHODS[] = {{{table}, {{0}}}};",
            "static const Method *method_at(int index) { return &METHODS[index]; }",
        ]
    )


def godot_constants() -> str:
    lines = (f"const {name} := {value}" for name, value in _CONSTANTS.items())
    return "\n".join(["extends RefCounted", f"## The constants of tdg.h. {NOTICE}", "", *lines, ""])


def csharp() -> str:
    def table(prefix: str, kind: str) -> str:
        entries = (
            f'            {{ "{name.removeprefix(prefix).lower()}", {value} }},\n'
            for name, value in _CONSTANTS.items()
            if name.startswith(prefix)
        )
        dictionary = f"Dictionary<string, {kind}>"
        return (
            f"public static readonly {dictionary} {_pascal(prefix)}s = new {dictionary}\n"
            f"        {{\n{''.join(entries)}        }};"
        )

    members = [
        "// Not tdg, which Windows would take for this assembly, Tdg.dll.",
        'const string Library = "tdg_core";',
        *(
            f"public const long {_pascal(name)} = {value};"
            for name, value in _CONSTANTS.items()
            if name.startswith(("ERROR_", "EVENT_", "MOST_"))
        ),
        *(table("DEVICE_", "long"), table("BETA_", "double"), table("OPTION_", "long")),
        *map(_csharp_record, _RECORDS.values()),
        *map(_csharp_call, _CALLS),
    ]
    body = "".join(f"        {each}\n" for each in members)
    return (
        f"// tdg.h documents these. {NOTICE}\n"
        "using System;\nusing System.Collections.Generic;\nusing System.Runtime.InteropServices;\n\n"
        f"namespace Tdg\n{{\n    public static class Native\n    {{\n{body}    }}\n}}\n"
    )


def _pascal(name: str) -> str:
    return name.title().replace("_", "")


def _fields(record: Any) -> Iterator[tuple[str, tuple[str, str, str]]]:
    for name, kind in record._fields_:
        yield name, _KINDS["double " if kind is ctypes.c_double else "int64_t "]


def _kinds(function: Function) -> list[str]:
    """The C types of a function's parameters, without the session."""
    kinds = (kind.removeprefix("const ") for kind, *_ in parameters_of(function))
    return [kind for kind in kinds if kind != _SESSION]


def _godot_fields(record: Any) -> str:
    fields = "".join(f'{{"{name}", {kind[0]}}}, ' for name, kind in _fields(record))
    return f"static const Field {record.__name__}_fields[] = {{{fields}{{0}}}};"


def _godot_call(function: Function) -> str:
    name = function.__name__
    given = [
        f"a[{i}].{_KINDS[kind][1] if kind in _KINDS else 'p'}"
        for i, kind in enumerate(_kinds(function))
    ]
    call = (
        f"tdg_{name}({', '.join(['*s'] * (next(parameters_of(function))[0] == _SESSION) + given)})"
    )
    if name == "open_session":
        call = f"*s ? TDG_ERROR_ORDER : {call[:-1]}, s)"
    return f"static int64_t call_{name}(tdg_session **s, Slot *a) {{ return {call}; }}"


def _godot_method(function: Function) -> str:
    listed = [
        f"{{{_KINDS[kind][0]}}}"
        if kind in _KINDS
        else f"{{GD_DICTIONARY, {_RECORDS[kind].__name__}_fields}}"
        for kind in _kinds(function)
    ]
    name = function.__name__
    return f'{{"{name}", call_{name}, {len(listed)}, {{{", ".join(listed) or "{0}"}}}}}'


def _csharp_record(record: Any) -> str:
    fields = "".join(f"            public {kind[2]} {name};\n" for name, kind in _fields(record))
    return (
        "[StructLayout(LayoutKind.Sequential)]\n"
        f"        public struct {record.__name__}\n        {{\n{fields}        }}"
    )


def _csharp_call(function: Function) -> str:
    def declared(kind: str, name: str) -> str:
        plain = kind.removeprefix("const ")
        if kind == _SESSION:
            return f"IntPtr {name}"
        if kind in _RECORDS:
            return f"ref {_RECORDS[kind].__name__} @{name}"
        return f"{'[Out] ' * (plain == kind and '*' in kind)}{_KINDS[plain][2]} @{name}"

    listed = [declared(kind, name) for kind, name, _ in parameters_of(function)]
    listed += ["out IntPtr session"] * (function.__name__ == "open_session")
    return f"[DllImport(Library)] public static extern long tdg_{function.__name__}({', '.join(listed)});"
