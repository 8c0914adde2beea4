# Arcade's music. A song lasts so many `beats`, and a stage plays its first few tracks at its own tempo.
# voice: pluck, bell, reed, bass, pad, kick, snare or hat. step: beats from one note to the next.
# notes: steps of the game's scale, five to an octave; "." is a rest and "x" a drum. They repeat to fill the song.

# Sleepy Town
lullaby:
  beats: 32
  tracks:
  - {voice: bell, step: 1, volume: 0.7, notes: "7 . 6 5 3 . 5 . 4 . 5 4 2 . . . 7 . 8 7 6 . 5 . 4 5 6 4 5 . . ."}
  - {voice: bass, step: 2, volume: 0.8, notes: "-5 -7 -5 -3 -6 -8 -6 -4 -5 -7 -3 -4 -6 -7 -5 -5"}
  - {voice: kick, step: 1, volume: 0.5, notes: "x . x ."}
  - {voice: pluck, step: 0.5, volume: 0.3, notes: "0 2 3 2 0 2 3 2 0 2 3 2 0 2 3 5 -1 0 2 0 -1 0 2 0 -2 1 3 1 -2 1 3 4"}
  - {voice: hat, step: 0.5, volume: 0.25, notes: ". x"}
prowl:
  beats: 32
  tracks:
  - {voice: bass, step: 1, volume: 0.9, notes: "-6 . -3 -6 . -6 -4 -3 -7 . -4 -7 . -7 -5 -4"}
  - {voice: pluck, step: 0.5, volume: 0.6, notes: "4 . 5 4 . 2 4 . . . 7 6 5 . 4 . 3 . 4 3 . 1 3 . . . 6 5 4 . . . 4 . 5 4 . 2 4 . . . 7 8 9 . 7 . 8 . 7 6 . 5 6 . 5 . 3 . 4 . . ."}
  - {voice: kick, step: 0.5, volume: 0.7, notes: "x . . x x . . ."}
  - {voice: hat, step: 0.5, volume: 0.3, notes: ". x x x"}
  - {voice: snare, step: 1, volume: 0.35, notes: ". x"}
  - {voice: pad, step: 8, volume: 0.3, notes: "-1 -2"}
town hall:
  beats: 32
  tracks:
  - {voice: bass, step: 1, volume: 1, notes: "-6 -3 -6 -3 -6 -3 -5 -4 -7 -4 -7 -4 -8 -5 -7 -7"}
  - {voice: reed, step: 0.5, volume: 0.4, notes: "4 . . 4 4 . 5 . 7 . . . 5 . 4 . 3 . . 3 3 . 4 . 6 . 5 . 3 . . . 4 . . 4 4 . 5 . 7 . 8 . 9 . . . 8 . 7 8 7 . 6 . 5 . 3 . 4 . . ."}
  - {voice: kick, step: 1, volume: 0.8, notes: "x"}
  - {voice: snare, step: 0.25, volume: 0.35, notes: ". . . . x . . . . . . . x . x x"}
  - {voice: hat, step: 0.5, volume: 0.3, notes: ". x"}
  - {voice: bell, step: 4, volume: 0.35, notes: "9 7 8 6"}

# Follow the Leader. A kick marks every beat, since each is graded.
ripples:
  beats: 32
  tracks:
  - {voice: kick, step: 1, volume: 0.7, notes: "x"}
  - {voice: pluck, step: 0.5, volume: 0.45, notes: "0 3 5 3 6 3 5 3 0 3 5 3 7 6 5 3 -1 2 4 2 5 2 4 2 -2 1 3 1 4 3 1 -1"}
  - {voice: pad, step: 8, volume: 0.4, notes: "-5 -3"}
  - {voice: bell, step: 2, volume: 0.5, notes: "8 . 7 5 6 . . 4 8 . 9 10 8 7 6 ."}
  - {voice: hat, step: 0.5, volume: 0.25, notes: ". x"}
frogs:
  beats: 32
  tracks:
  - {voice: kick, step: 1, volume: 0.8, notes: "x"}
  - {voice: bass, step: 0.5, volume: 0.8, notes: ". -5 . -5 . -2 -5 . . -3 . -3 . -4 -3 . . -5 . -5 . -2 -1 . . -2 . -3 . -4 -7 ."}
  - {voice: reed, step: 0.5, volume: 0.3, notes: "5 5 . . 3 . 4 . 5 . 7 . 6 . . . 5 5 . . 3 . 2 . 3 . . . . . . . 7 7 . . 8 . 7 . 6 . 5 . 6 . . . 5 . 4 . 3 . 1 . 0 . . . . . . ."}
  - {voice: hat, step: 0.25, volume: 0.22, notes: ". . x x"}
  - {voice: snare, step: 1, volume: 0.3, notes: ". x"}
  - {voice: bell, step: 1.5, volume: 0.3, notes: "10 8 9 . 7 . . ."}
swarm:
  beats: 32
  tracks:
  - {voice: kick, step: 1, volume: 0.9, notes: "x"}
  - {voice: pluck, step: 0.25, volume: 0.4, notes: "5 8 10 8 5 8 10 8 5 8 10 8 6 8 11 8 4 7 9 7 4 7 9 7 3 6 8 6 3 6 9 8"}
  - {voice: bass, step: 0.5, volume: 0.8, notes: ". -5 . -5 . -5 . -4 . -6 . -6 . -7 . -7"}
  - {voice: bell, step: 1, volume: 0.55, notes: "10 . . 8 9 . 8 . 7 . 8 . 5 . . . 10 . . 11 12 . 11 . 10 9 8 9 10 . . ."}
  - {voice: snare, step: 1, volume: 0.35, notes: ". x"}
  - {voice: hat, step: 0.5, volume: 0.3, notes: ". x"}

# Lemarchand's Prototype
music box:
  beats: 24
  tracks:
  - {voice: bell, step: 0.5, volume: 0.6, notes: "10 . 8 7 8 . 9 . 8 7 6 . 7 . 6 5 6 . 3 . . . . . 10 . 8 7 8 . 9 . 10 11 12 . 11 . 9 8 6 . 5 . . . . ."}
  - {voice: pad, step: 6, volume: 0.5, notes: "-5 -6 -5 -7"}
  - {voice: hat, step: 1, volume: 0.3, notes: "x"}
  - {voice: bass, step: 3, volume: 0.7, notes: "-5 -3 -6 -7"}
  - {voice: kick, step: 0.5, volume: 0.6, notes: "x x . . . ."}
gears:
  beats: 32
  tracks:
  - {voice: pluck, step: 0.5, volume: 0.5, notes: "0 3 2 3 0 4 3 2 0 3 2 3 5 4 3 1"}
  - {voice: bass, step: 1, volume: 0.9, notes: "-5 . -5 . -5 . -5 -4 -6 . -6 . -7 . -7 -6"}
  - {voice: kick, step: 0.5, volume: 0.8, notes: "x . . . x x . ."}
  - {voice: hat, step: 0.25, volume: 0.25, notes: "x . x x"}
  - {voice: bell, step: 2, volume: 0.5, notes: "10 . 9 8 . 7 8 . 10 . 11 12 . 9 8 ."}
  - {voice: snare, step: 1, volume: 0.3, notes: ". . . x"}
engine:
  beats: 32
  tracks:
  - {voice: bass, step: 0.5, volume: 1, notes: "-5 -5 -5 -6 -5 -5 -3 -4 -5 -5 -5 -6 -7 -7 -6 -6"}
  - {voice: kick, step: 1, volume: 0.9, notes: "x"}
  - {voice: reed, step: 1, volume: 0.4, notes: "5 . 6 7 9 . 8 . 7 6 5 6 3 . . . 5 . 6 7 10 . 9 . 8 9 8 6 5 . . ."}
  - {voice: snare, step: 0.5, volume: 0.4, notes: ". . x . . . x x"}
  - {voice: hat, step: 0.25, volume: 0.25, notes: "x x . x"}
  - {voice: pad, step: 8, volume: 0.4, notes: "0 -1"}
