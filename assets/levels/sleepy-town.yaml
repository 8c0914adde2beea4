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

# The kinds of citizen. speed: times the usual. wishes: spells, one after another. group: how many come
# together, all wanting one spell. blow: health that a blow takes. look: how they are drawn.
kinds:
  walker: {speed: 1, points: 100}
  jogger: {speed: 1.9, points: 150, blow: 7, look: jogger}
  family: {speed: 1.05, points: 70, group: 3, blow: 5, look: child}
  owl: {speed: 0.8, points: 130, wishes: 2, look: owl}
  mayor: {speed: 0.75, points: 300, wishes: 12, blow: 16, look: mayor}

arcade:
  order: [v, circle, caret, zigzag, triangle, square, check, heart, star]
  combo_step: 5
  stages:
  - {name: Monday night, news: Draw the golden shape in their path., song: lullaby, tempo: 92, tracks: 3,
     light: [255, 225, 215], shapes: 3, gap: 1.3,
     arrivals: [walker, walker, walker, walker, walker, walker, walker, walker, walker, walker, walker, walker]}
  - {name: Tuesday night, news: Joggers are quick. Tap one to aim at them first., song: lullaby, tempo: 104, tracks: 5,
     light: [235, 235, 255], shapes: 5, gap: 1.12,
     arrivals: [walker, jogger, walker, walker, jogger, walker, jogger, walker, walker, jogger, jogger, walker, walker, jogger, walker]}
  - {name: Wednesday night, news: Lure a whole family across one spell., song: prowl, tempo: 108, tracks: 4,
     light: [190, 235, 255], shapes: 6, gap: 1.05,
     arrivals: [family, walker, family, jogger, walker, family, walker, jogger, family, walker, walker, family, jogger, family, walker]}
  - {name: Thursday night, news: Night owls drink coffee. It takes two spells., song: prowl, tempo: 120, tracks: 6,
     light: [205, 185, 255], shapes: 8, gap: 1.3,
     arrivals: [owl, walker, owl, jogger, family, owl, walker, jogger, owl, family, walker, owl, jogger, walker]}
  - {name: The Mayor, news: He made the law. Put him to bed., song: town hall, tempo: 132, tracks: 6,
     light: [255, 185, 185], shapes: 9, gap: 2.2, boss: true,
     arrivals: [mayor, walker, jogger, family, walker, owl, jogger, family]}
