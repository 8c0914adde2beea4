"""Games that collect gesture data, and the tools that share their look."""
