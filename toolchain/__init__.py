"""Compiles `tdg_runtime.core` into a shared library: numba turns it into LLVM's IR, and zig links it.

numba knows Python's control flow and arithmetic. The modules here teach it the core's own classes,
arrays and lanes, which count no references and need no Python at run time.
"""
