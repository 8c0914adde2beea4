"""Turns the bones of a VMC avatar, each given relative to its parent, into places of joints."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

Vector = Sequence[float]
_SIDES = ("Left", "Right")
_LIMBS = ("UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot")
# The bones that every avatar has, by Unity's names.
JOINTS = ("Hips", "Spine", "Head", *(side + bone for side in _SIDES for bone in _LIMBS))
_CHAINS = (
    ("root", "Hips", "Spine", "Chest", "UpperChest", "Neck", "Head"),
    *(("UpperChest", *(side + bone for bone in ("Shoulder", *_LIMBS[:3]))) for side in _SIDES),
    *(("Hips", *(side + bone for bone in _LIMBS[3:])) for side in _SIDES),
)
PARENTS = {bone: parent for chain in _CHAINS for parent, bone in pairwise(chain)}
_AT_REST = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0)


def joints(bones: Mapping[str, Vector]) -> list[float]:
    """The world x, y and z of each of `JOINTS`.

    Each bone is a position and a quaternion, relative to its parent. Optional bones may be missing.
    """
    poses = {"root": bones.get("root", _AT_REST)}
    for bone, parent in PARENTS.items():
        poses[bone] = _placed(bones.get(bone, _AT_REST), poses[parent])
    return [x for joint in JOINTS for x in poses[joint][:3]]


def turned(vector: Vector, turn: Vector) -> list[float]:
    """Rotate a vector by the quaternion `turn`, given as (x, y, z, w)."""
    x, y, z, w = turn
    return _product(_product(turn, (*vector, 0.0)), (-x, -y, -z, w))[:3]


def _placed(bone: Vector, parent: Vector) -> list[float]:
    offset = turned(bone[:3], parent[3:])
    return [*map(sum, zip(parent[:3], offset, strict=True)), *_product(parent[3:], bone[3:])]


def _product(first: Vector, second: Vector) -> list[float]:
    (a, b, c, d), (x, y, z, w) = first, second
    return [
        d * x + a * w + b * z - c * y,
        d * y - a * z + b * w + c * x,
        d * z + a * y - b * x + c * w,
        d * w - a * x - b * y - c * z,
    ]
