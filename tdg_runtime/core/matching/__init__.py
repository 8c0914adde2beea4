"""How unlike a template a path is."""
