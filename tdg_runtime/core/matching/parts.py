"""The beginnings of a pack's gestures of several strokes, in whatever order they are drawn."""

from tdg_runtime.core.machine import Ints, Matrix, Owner, Vector, new
from tdg_runtime.core.matching.clouds import Clouds
from tdg_runtime.core.matching.vocabulary import Vocabulary

# The cloud score up to which a drawing passes for one. It is over a whole drawing's threshold,
# since a part that is not waited for is lost. Chosen on half of `mmg`.
PASSES = 0.19


class Parts:
    count: int = 0
    _vocabulary: Vocabulary
    _clouds: Clouds
    _templates: Ints
    _waits: Vector

    def __init__(self, owner: Owner, vocabulary: Vocabulary, capacity: int) -> None:
        self._vocabulary, self._clouds = vocabulary, Clouds(self, capacity, vocabulary.space.axes)
        self._templates, self._waits = new(self, Ints, capacity), new(self, Vector, capacity)

    def add(self, points: Matrix, breaks: Ints, template: int, wait: float) -> None:
        """Some of a template's strokes, and the seconds for which the rest are waited for."""
        self._clouds.describe(points, breaks)
        self._clouds.put(self.count)
        self._templates[self.count], self._waits[self.count] = template, wait
        self.count += 1

    def wait_after(self, points: Matrix, breaks: Ints) -> float:
        """Seconds, or 0 if this drawing can begin no gesture that is switched on."""
        self._clouds.describe(points, breaks)
        self._clouds.score_all()
        wait = 0.0
        for part in range(self.count):
            if self._clouds.score(part) < PASSES and self._vocabulary.enabled(
                self._templates[part]
            ):
                wait = max(wait, self._waits[part])
        return wait
