"""Learning a pack: its templates, and what to reject."""
