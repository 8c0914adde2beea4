# Each game's sounds are played on its scale: the first note's pitch in hertz, and semitones above it.
default: {root: 262, semitones: [0, 2, 4, 7, 9]}
sleepy-town: {root: 262, semitones: [0, 2, 4, 7, 9]}
follow-the-leader: {root: 294, semitones: [0, 2, 5, 7, 9]}
lemarchand: {root: 220, semitones: [0, 2, 3, 7, 8]}
