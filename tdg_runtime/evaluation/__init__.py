"""Replaying recorded streams, and scoring what a game would have received."""
