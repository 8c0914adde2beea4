"""Tells whether a drawing may be an unfinished gesture of several strokes, drawn in any order."""

from tdg_runtime.core.machine import Ints, Matrix, Owner, Vector, new
from tdg_runtime.core.matching.clouds import Clouds
from tdg_runtime.core.matching.vocabulary import Vocabulary

# The worst cloud score at which a drawing counts as part of a gesture. It is looser than a whole
# drawing's threshold, since the gesture is lost if its next stroke is not waited for. Higher delays
# more finished drawings. Chosen on half of `mmg`.
PART_THRESHOLD = 0.19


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
        """Add some of a template's strokes as a part. `wait` is the seconds to wait for the rest."""
        self._clouds.describe(points, breaks)
        self._clouds.put(self.count)
        self._templates[self.count], self._waits[self.count] = template, wait
        self.count += 1

    def wait_after(self, points: Matrix, breaks: Ints) -> float:
        """Seconds to wait for another stroke: 0 if this drawing is part of no enabled gesture."""
        self._clouds.describe(points, breaks)
        self._clouds.score_all()
        wait = 0.0
        for part in range(self.count):
            if self._clouds.score(part) < PART_THRESHOLD and self._vocabulary.enabled(
                self._templates[part]
            ):
                wait = max(wait, self._waits[part])
        return wait
