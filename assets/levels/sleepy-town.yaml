# The town is a grid of blocks. Lengths are in cells of 40 pixels, and a rectangle is
# [left, top, width, height] from the corner of its block.
blocks: [5, 3]  # across and down
block_size: [11, 9]
street_width: 3
fountain: [4, 3, 3, 3]  # in the middle block, which has no plots
plots: [[1, 1, 4, 3], [1, 5, 4, 3], [6, 1, 4, 3], [6, 5, 4, 3]]

# Each plot gets a house or trees, by the round's seed.
house_chance: 0.68
house_widths: [3, 4, 4]
trees: 3
tree_places: [[0, 0], [2, 0], [1, 2], [3, 2]]  # from the corner of the plot
