"""Puts the Godot addon or the Unity package together, and into a project."""
