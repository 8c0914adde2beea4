# The leader chooses among these words and shapes, and scribbles.
words: [hello, moon, owl, nine, minnow, lemon, willow, home, lull, mellow]
polygon_sides: [3, 4, 6, 48]

# Joined-up letters: points that the pen curves through, with y upwards from the baseline.
letters:
  e: [[5, 4], [7, 8], [5, 10], [3, 6], [5, 1], [10, 1]]
  l: [[6, 11], [8, 21], [5, 24], [3, 15], [5, 2], [10, 1]]
  i: [[4, 10], [4, 3], [8, 1]]
  u: [[3, 10], [3, 3], [6, 0], [10, 10], [10, 3], [14, 1]]
  o: [[3, 7], [7, 10], [3, 7], [3, 2], [7, 0], [10, 5], [7, 10], [13, 8]]
  n: [[2, 8], [5, 10], [7, 7], [7, 0], [9, 8], [12, 10], [14, 6], [14, 2], [17, 1]]
  m: [[2, 8], [5, 10], [7, 7], [7, 0], [9, 8], [12, 10], [14, 7], [14, 0], [16, 8], [19, 10], [21, 6], [21, 2], [24, 1]]
  w: [[3, 10], [3, 3], [6, 0], [9, 9], [10, 2], [13, 0], [16, 10], [20, 8]]
  h: [[6, 12], [7, 22], [4, 24], [3, 12], [3, 0], [5, 7], [9, 10], [11, 6], [11, 2], [14, 1]]

# The kinds of call, and how many gestures each asks for, one after another.
kinds: {one: 1, two: 2, three: 3}

arcade:
  order: [v, circle, caret, zigzag, triangle, square, check, heart, star]
  combo_step: 12
  stages:
  - {name: Dusk, news: Be on the firefly at every beat., song: ripples, tempo: 84, tracks: 3,
     light: [255, 235, 205], shapes: 3, gap: 2.2, speed: 0.8, arrivals: [one, one, one, one, one]}
  - {name: Moonrise, news: The firefly quickens., song: ripples, tempo: 96, tracks: 5,
     light: [235, 245, 255], shapes: 5, gap: 2, speed: 1.1, arrivals: [one, one, one, one, one, one]}
  - {name: Frog song, news: Calls come in twos., song: frogs, tempo: 108, tracks: 4,
     light: [200, 255, 205], shapes: 6, gap: 2, speed: 1.35, arrivals: [two, one, two, two, one]}
  - {name: Mist, news: You cannot see where it is going., song: frogs, tempo: 116, tracks: 6,
     light: [205, 200, 255], shapes: 8, gap: 1.8, speed: 1.25, mist: true, arrivals: [one, two, one, two, two]}
  - {name: The swarm, news: The whole pond dances. Calls come in threes., song: swarm, tempo: 128, tracks: 6,
     light: [255, 255, 190], shapes: 9, gap: 1.8, speed: 1.6, arrivals: [two, three, two, three, three]}
