"""Turns the core's Python into one module of LLVM's IR, which suits any 64-bit processor."""

import importlib
import inspect
import multiprocessing
import os
import pkgutil
import re
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from typing import Any

from llvmlite import binding as llvm
from numba.core import compiler, config, registry
from numba.core.cpu_options import FastMathOptions

from tdg_runtime import core
from tdg_runtime.core import api
from toolchain import arrays, emit, lanes, objects
from toolchain.objects import Function

WIDTH_MARK = "_VECTOR_WIDTH"
"""A placeholder at the end of each entry point's name. Linking replaces it with a processor's name,
so that one library can hold a copy of the core for each.
"""
_INTERPRETED_ONLY = ("machine", "lanes")
_MOST_PROCESSES = 4  # each takes seconds to start numba


def translate(checked: bool) -> str:
    os.environ[emit.CHECKED] = "1" if checked else ""
    count = min(os.cpu_count() or 1, _MOST_PROCESSES)
    with ProcessPoolExecutor(count, multiprocessing.get_context("spawn")) as processes:
        first, *rest = map(
            llvm.parse_bitcode, processes.map(_translate_share, range(count), [count] * count)
        )
    for each in rest:
        first.link_in(each)
    entries = {objects.symbol_of(each): each.__name__ for each in api.ENTRY_POINTS}
    for each in (*first.functions, *first.global_variables):
        if each.name in entries:
            each.name, each.visibility = (
                f"tdg_{entries[each.name]}{WIDTH_MARK}",
                llvm.Visibility.hidden,
            )
        elif not each.is_declaration:
            each.linkage = llvm.Linkage.internal
    return re.sub(r"(?m)^target .*", "", str(first))


def _members() -> Iterator[Any]:
    for found in pkgutil.walk_packages(core.__path__, f"{core.__name__}."):
        if found.name.rpartition(".")[2] not in _INTERPRETED_ONLY:
            for each in vars(importlib.import_module(found.name)).values():
                if getattr(each, "__module__", None) == found.name and not getattr(
                    each, "host_only", False
                ):
                    yield each


@cache
def _functions() -> list[Function]:
    """Declares all of the core to numba, and lists what there is to compile."""
    config.OPT, config.ENABLE_AVX = config._OptLevel(0), False  # zig optimises, once all is linked
    registry.cpu_target.target_context.refresh()
    for part in (arrays, lanes, objects):
        part.install()
    functions: list[Function] = []
    for each in _members():
        if inspect.isfunction(each):
            objects.declare_function(each)
            functions.append(each)
        elif inspect.isclass(each) and not issubclass(each, tuple):
            objects.declare_class(each)
            functions += objects.methods_of(each)
    return functions


def _translate_share(share: int, shares: int) -> bytes:
    first, *rest = map(_translate_function, _functions()[share::shares])
    for each in rest:
        first.link_in(each)
    return bytes(first.as_bitcode())


def _translate_function(function: Function) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.error_model = False, "numpy"
    flags.forceinline = getattr(function, "inlined", False)
    # Not all of fastmath, which assumes that nothing is NaN or infinite.
    flags.fastmath = FastMathOptions({"contract", "reassoc", "nsz", "arcp"})
    target, declared = registry.cpu_target, objects.signature_of(function)
    compiled = compiler.compile_extra(
        target.typing_context,
        target.target_context,
        function,
        declared.args,
        declared.return_type,
        flags,
        {},
    )
    module = llvm.parse_bitcode(compiled.library._final_module.as_bitcode())
    for helper in set(compiled.library._linking_libraries):
        module.link_in(llvm.parse_bitcode(helper._get_module_for_linking().as_bitcode()))
    own = module.get_function(compiled.fndesc.mangled_name)
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration and each.name != own.name:
            each.linkage = llvm.Linkage.internal
    own.name = objects.symbol_of(function)
    return module
