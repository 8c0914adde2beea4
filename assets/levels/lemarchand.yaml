# Each arm comes along a lane of its own, so that no hand hides another.
# Lanes are in degrees clockwise from the right. A steeper one above would pass under the meters.
lanes: [-23, -7, 9, 25, 41, 139, 155, 171, 187, 203]

# Pixels from the box at which a hand appears, and at which it stops.
far: 700
near: 345

# The kinds of arm in Arcade. seconds: to reach the box. wishes: symbols, one after another. group: how many
# come together, all with one symbol. blow: what a strike takes from the box. look: how it is drawn.
kinds:
  arm: {seconds: 10, points: 100}
  twins: {seconds: 10, points: 90, group: 2, blow: 3}
  swift: {seconds: 5, points: 160, look: swift}
  gauntlet: {seconds: 13, points: 140, wishes: 2, look: gauntlet}
  engineer: {seconds: 9, points: 300, wishes: 12, blow: 9, look: engineer}

arcade:
  order: [check, tilde, caret, two, pigtail, triangle, three, six, heart, alpha, square, e, sum, eight, spiral, star]
  combo_step: 5
  stages:
  - {name: The first knock, news: Tap the glowing symbol. Then draw it., song: music box, tempo: 84, tracks: 3,
     light: [255, 245, 235], shapes: 4, gap: 1.5,
     arrivals: [arm, arm, arm, arm, arm, arm, arm, arm, arm, arm, arm]}
  - {name: Twins, news: One stroke banishes all that bear its symbol., song: music box, tempo: 96, tracks: 5,
     light: [225, 215, 255], shapes: 7, gap: 1.3,
     arrivals: [twins, arm, twins, arm, arm, twins, arm, twins, twins, arm, arm, twins, arm]}
  - {name: The swift, news: Green arms are quick. Take them first., song: gears, tempo: 108, tracks: 4,
     light: [200, 255, 235], shapes: 10, gap: 1.15,
     arrivals: [swift, arm, twins, swift, arm, arm, swift, twins, arm, swift, swift, arm, twins, arm]}
  - {name: Gauntlets, news: Brass takes two symbols., song: gears, tempo: 118, tracks: 6,
     light: [255, 225, 170], shapes: 13, gap: 1.45,
     arrivals: [gauntlet, arm, swift, gauntlet, twins, arm, gauntlet, swift, arm, gauntlet, twins, swift]}
  - {name: The Engineer, news: It wants its box back., song: engine, tempo: 132, tracks: 6,
     light: [255, 165, 160], shapes: 16, gap: 2.6, boss: true,
     arrivals: [engineer, arm, swift, twins, arm, gauntlet, swift]}
