"""Straight templates, such as swipes. They are matched by angle, so that the nearest direction wins."""

from tdg_runtime.core.lanes import WIDTH, Lanes, root, set_lane, splat
from tdg_runtime.core.machine import LaneMatrix, LaneVector, Owner, Vector, new
from tdg_runtime.core.matching.query import Query

# A template is straight if less than this share of its length is detour (see `Query.line`). Higher
# would match shallow curves by their angle alone.
STRAIGHT = 0.06
THRESHOLD = 0.25  # the worst accepted score, at normal strictness
# Either of the next two differences alone scores exactly THRESHOLD.
WIDEST = 0.33  # in direction: 1 - cos(48 degrees), just over halfway between four swipes
MOST_CROOKED = 0.14  # in detour: that of an arc that bows by a quarter of its chord


class Lines:
    flags: LaneVector
    """1 for each straight template."""
    present: bool = False
    _directions: LaneMatrix
    _crookedness: LaneVector
    _direction: Vector
    _crooked: float = 0.0
    """`_direction` and `_crooked` describe the query that was last given to `take`."""

    def __init__(self, owner: Owner, blocks: int, axes: int) -> None:
        self.flags, self._crookedness = new(self, LaneVector, blocks), new(self, LaneVector, blocks)
        self._directions, self._direction = (
            new(self, LaneMatrix, blocks, axes),
            new(self, Vector, axes),
        )

    def take(self, query: Query) -> None:
        self._crooked = query.line(self._direction)

    def put(self, template: int, query: Query) -> None:
        block, lane = divmod(template, WIDTH)
        self.take(query)
        self.present |= self._crooked < STRAIGHT
        set_lane(self.flags, block, lane, 1.0 if self._crooked < STRAIGHT else 0.0)
        set_lane(self._crookedness, block, lane, self._crooked)
        for axis in range(len(self._direction)):
            set_lane(self._directions[block], axis, lane, self._direction[axis])

    def leave_out(self, template: int) -> None:
        set_lane(self.flags, template // WIDTH, template % WIDTH, 0.0)

    def holds(self, template: int) -> bool:
        return self.flags[template // WIDTH][template % WIDTH] > 0

    def scores(self, block: int) -> Lanes:
        turned = splat(1.0)
        for axis in range(len(self._direction)):
            turned -= self._directions[block][axis] * self._direction[axis]
        turned, bent = turned / WIDEST, (self._crookedness[block] - self._crooked) / MOST_CROOKED
        return root(turned * turned + bent * bent) * THRESHOLD
