"""How unlike a template a path is: Jackknife and Penny Pincher."""
