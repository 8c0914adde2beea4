"""Delivers packs and camera models to running games: E3D's ModelOps (Chang et al. 2022, 3.5)."""

from tdg_runtime.hub.following import Follower

__all__ = ["Follower"]
