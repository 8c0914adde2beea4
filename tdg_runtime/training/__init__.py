"""Learning what to reject, from the examples alone."""
