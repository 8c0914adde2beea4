"""Random numbers that are the same on every machine, so that a pack is always learned alike."""

import math

from tdg_runtime.core.machine import Owner, inlined

_BITS = 0xFFFFFFFF
_BYTE_SUM_MEAN, _BYTE_SUM_DEVIATION = 4 * 127.5, math.sqrt(4 * (256**2 - 1) / 12)


class Random:
    _counter: int

    def __init__(self, owner: Owner, seed: int) -> None:
        self.restart(seed)

    def restart(self, seed: int) -> None:
        self._counter = seed & _BITS

    @inlined
    def uniform(self) -> float:
        """From 0 up to 1."""
        return self._bits() / (_BITS + 1)

    def between(self, low: int, high: int) -> int:
        """From `low` up to `high`."""
        return low + int(self.uniform() * (high - low))

    def sign(self) -> float:
        return 1.0 if self._bits() & 1 else -1.0

    @inlined
    def normal(self) -> float:
        """Roughly a standard normal: the sum of four random bytes, at a tenth of the cost of a true one."""
        bits = self._bits()
        total = (bits & 255) + (bits >> 8 & 255) + (bits >> 16 & 255) + (bits >> 24)
        return (total - _BYTE_SUM_MEAN) / _BYTE_SUM_DEVIATION

    @inlined
    def _bits(self) -> int:
        """32 random bits: a counter that steps by the golden ratio, scrambled by MurmurHash3's constants."""
        self._counter = bits = (self._counter + 0x9E3779B9) & _BITS
        bits = ((bits ^ bits >> 16) * 0x85EBCA6B) & _BITS
        bits = ((bits ^ bits >> 13) * 0xC2B2AE35) & _BITS
        return bits ^ bits >> 16
