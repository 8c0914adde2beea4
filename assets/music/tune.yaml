# What plays in a loop behind every game. It has the fields of a cue: see cues.yaml.
degrees: [0, 3, 5, 3, 2, 4, 6, 4, -1, 2, 4, 2, -2, 1, 3, 5]
gap: 0.55
length: 1.6
