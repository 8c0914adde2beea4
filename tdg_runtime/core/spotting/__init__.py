"""Finding gestures in continuous input."""
