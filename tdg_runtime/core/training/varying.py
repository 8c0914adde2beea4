"""One variant of a path that a host gives, outside any session."""

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.devices import Device
from tdg_runtime.core.geometry.path import Path
from tdg_runtime.core.geometry.vectors import copy, copy_rows
from tdg_runtime.core.interface import Config
from tdg_runtime.core.machine import Matrix, Owner, Vector, require
from tdg_runtime.core.training.synthesis import MOST_POINTS, Synthesiser


class Varier:
    _config: Config
    _device: Device
    _synthesiser: Synthesiser

    def __init__(
        self, owner: Owner, config: Config, points: Matrix, most_points: int, seed: int
    ) -> None:
        self._config, self._device = config, Device(self, config.device, config.dimensions)
        path = Path(self, len(points), config.dimensions)
        path.trace(points)
        require(path.count > 1, tdg.ERROR_NO_MOVEMENT)
        self._synthesiser = Synthesiser(
            self, config.dimensions, max(most_points, MOST_POINTS), seed
        )
        self._synthesiser.study(path)

    def vary(self, gpsr_points: int, removals: int, out: Matrix, shares: Vector) -> int:
        """Returns how many points the variant has. They are copied out only if they fit."""
        synthesiser, config = self._synthesiser, self._config
        if config.synthesiser == tdg.SYNTHESISER_GPSR:
            count = (
                gpsr_points
                if gpsr_points
                else synthesiser.optimal_count(config.count_rule, self._device)
            )
            synthesiser.resample_stochastically(count, removals)
        else:
            synthesiser.warp()
            synthesiser.slant(config.slant)
        synthesiser.settle()
        count = len(synthesiser.variant)
        if count <= len(out):
            copy_rows(synthesiser.variant, out)
            copy(synthesiser.shares[:count], shares)
        return count
