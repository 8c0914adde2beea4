format: tdg-pack
version: 1
device: pointer
y_axis: down
strictness: strict
gestures:
  X:
  - timed: false
    strokes:
    - |
      0 0
      9 9
    - |
      9 0
      0 9
options:
  X:
    any_rotation: true
ordinary:
  - timed: true
    strokes:
    - |
      0 0 0
      1 5 1
end: end
