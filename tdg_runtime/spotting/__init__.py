"""Finding where gestures start and end in continuous input."""
