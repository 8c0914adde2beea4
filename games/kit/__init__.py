"""What the games share: the loop, screens, effects, sound and recording."""
