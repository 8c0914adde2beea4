"""Scores how much a path differs from each template."""
