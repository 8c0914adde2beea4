"""Games that collect gesture data, and the kit that they are built on."""
