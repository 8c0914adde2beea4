"""Prototype selection (Taranta 2020, chapter 11): the few examples that best classify the rest.

`distances` has a row for each candidate example and a column for each trial stroke. `pools` lists
each gesture's rows, and `truth` each trial's gesture. A choice is an array of rows, of shape
(gestures, keep).
"""

from collections.abc import Sequence

import numpy as np

from tdg_runtime.arrays import Ints, Singles

# Hill climbing: passes over all gestures, and mutations a pass for each kept example.
SWEEPS, MUTATIONS = 4, 40
POPULATION, GENERATIONS = 32, 150  # of the genetic algorithm


class Selection:
    def __init__(self, distances: Singles, truth: Ints, pools: Sequence[Ints], keep: int) -> None:
        self._distances, self._pools, self._keep = np.maximum(distances, 1e-6), pools, keep
        self._own = truth == np.arange(len(pools))[:, None]

    def at_random(self, rng: np.random.Generator) -> Ints:
        return np.array([np.resize(rng.permutation(pool), self._keep) for pool in self._pools])

    def hill_climb(self, rng: np.random.Generator) -> Ints:
        """Random mutation hill climbing (11.2), a gesture at a time so that a step is cheap."""
        choice = self.at_random(rng)
        nearest = self._distances[choice].min(axis=1)
        for gesture in np.tile(np.arange(len(choice)), SWEEPS):
            nearest[gesture] = np.inf
            own, other = self._split(nearest)
            mine, lowest = self._own[gesture], np.inf
            for step in range(MUTATIONS * self._keep):
                rows = self._mutated(choice[gesture], gesture, rng) if step else choice[gesture]
                near = self._distances[rows].min(axis=0)
                loss = _loss(
                    np.where(mine, near, own), np.where(mine, other, np.minimum(near, other))
                )
                if loss < lowest:
                    choice[gesture], nearest[gesture], lowest = rows, near, loss
        return choice

    def evolve(self, rng: np.random.Generator) -> Ints:
        """The genetic algorithm (11.1): the better half lives on, and has mutated children."""

        def judged(choice: Ints) -> tuple[float, Ints]:
            return _loss(*self._split(self._distances[choice].min(axis=1))), choice

        population = [judged(self.at_random(rng)) for _ in range(POPULATION)]
        for _ in range(GENERATIONS):
            population = sorted(population, key=lambda each: each[0])[: POPULATION // 2]
            for first, second in rng.integers(0, len(population), (len(population), 2)):
                crossed = rng.random((len(self._pools), 1)) < 0.5
                child = np.where(crossed, population[first][1], population[second][1])
                gesture = rng.integers(len(child))
                child[gesture] = self._mutated(child[gesture], int(gesture), rng)
                population.append(judged(child))
        return min(population, key=lambda each: each[0])[1]

    def _mutated(self, rows: Ints, gesture: int, rng: np.random.Generator) -> Ints:
        rows, pool = rows.copy(), self._pools[gesture]
        if (row := pool[rng.integers(len(pool))]) not in rows:
            rows[rng.integers(len(rows))] = row
        return rows

    def _split(self, nearest: Singles) -> tuple[Singles, Singles]:
        """Each trial's distance to its own gesture, and to the nearest other."""
        return np.where(self._own, nearest, np.inf).min(axis=0), np.where(
            self._own, np.inf, nearest
        ).min(axis=0)


def _loss(own: Singles, other: Singles) -> float:
    """A smooth count of errors, in which a narrow win costs something too.

    A smaller term favours short distances, so that strokes also pass the threshold.
    """
    ratio = np.minimum(own / other, 10) ** 4
    return float((ratio / (1 + ratio) + 0.2 * np.minimum(own, 0.5)).sum())
