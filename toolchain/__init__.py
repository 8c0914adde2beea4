"""Compiles `tdg_runtime.core` into a shared library: numba turns it into LLVM's IR, and zig links it.

numba already handles Python's control flow and arithmetic. The modules here add the core's own
classes, arrays and lanes, which need no reference counts and no Python at run time.
"""
