"""The recognition pipeline, from raw examples to events. It imports nothing else of ours.

It is plain Python that `toolchain/` compiles ahead of time, so it keeps to a subset of the
language, which docs/core.md describes. Chapter and equation numbers are those of Taranta's
*The Dollar General* (2020).
"""
