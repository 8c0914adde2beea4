"""Small pieces of LLVM IR that the other modules share."""

import os
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_builtin
from numba.core.typing.templates import AbstractTemplate, infer_global

from tdg_runtime.core.interface import ERROR_INTERNAL, ERROR_MEMORY
from toolchain.kinds import ADDRESS, INT

# Our error codes travel up the stack as numba statuses. numba's own go down to -3, so ours get this offset.
STATUS_OFFSET = -100
CHECKED = "TDG_CHECKED_BUILD"  # environment variable that turns on bounds checks during translation

Generate = Callable[[Any, Any, Any, Sequence[Any]], Any]


def define(function: Any, typer: Callable[..., Any], generate: Generate) -> None:
    """Have calls of `function` typed by `typer`, and turned into IR by `generate`."""

    def generic(self: Any, args: Any, keywords: Any) -> Any:
        return typer(*args, **keywords)

    template = type("Template", (AbstractTemplate,), {"key": function, "generic": generic})
    infer_global(function, types.Function(template))
    lower_builtin(function, types.VarArg(types.Any))(generate)


def extend(operation: Any, patterns: Sequence[Any], typer: Any, generate: Generate) -> None:
    """As `define`, for one more case of an operator or a built-in function."""

    def generic(self: Any, args: Any, keywords: Any) -> Any:
        fits = len(args) == len(patterns) and all(
            pattern is types.Any or isinstance(arg, pattern)
            for arg, pattern in zip(args, patterns, strict=True)
        )
        return typer(*args) if fits else None

    infer_global(operation)(type("Template", (AbstractTemplate,), {"generic": generic}))
    lower_builtin(operation, *patterns)(generate)


def call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    kind = ir.FunctionType(result, [each.type for each in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


def fail_unless(builder: Any, condition: Any, code: Any) -> None:
    """Unless `condition` holds, return through every caller, so that the host's call returns `code`."""
    with builder.if_then(builder.not_(condition), likely=False):
        builder.ret(builder.trunc(builder.add(code, INT(STATUS_OFFSET)), ir.IntType(32)))


def check(builder: Any, condition: Callable[[], Any]) -> None:
    """Fail with ERROR_INTERNAL unless `condition` holds, in the bounds-checked build only."""
    if os.environ.get(CHECKED):
        fail_unless(builder, condition(), INT(ERROR_INTERNAL))


def allocate(builder: Any, owner: Any, size: Any) -> Any:
    block = call(builder, "tdg_glue_allocate", ADDRESS, owner, size)
    fail_unless(builder, cgutils.is_not_null(builder, block), INT(ERROR_MEMORY))
    return block


def load(context: Any, builder: Any, address: Any, kind: Any, region: str) -> Any:
    model = context.data_model_manager[kind]
    value = builder.load(address, typ=model.get_data_type())
    _tag(builder, value, region)
    return model.from_data(builder, value)


def store(context: Any, builder: Any, address: Any, kind: Any, region: str, value: Any) -> None:
    data = context.data_model_manager[kind].as_data(builder, value)
    _tag(builder, builder.store(data, builder.bitcast(address, data.type.as_pointer())), region)


def _tag(builder: Any, access: Any, region: str) -> None:
    """Tell LLVM that different regions never overlap, so that it can keep fields in registers."""
    module = builder.module
    kind = module.add_metadata([region, module.add_metadata(["tdg"]), INT(0)])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, INT(0)]))
