format: tdg-pack
version: 2
device: pointer
y_axis: down
strictness: normal
use: button
gestures:
  right:
  - timed: false
    strokes:
    - |
      0 0
      200 0
  pinch:
  - timed: true
    strokes:
    - |
      0 0 0
      0.1 40 0
      0.2 80 0
    - |
      0.01 300 0
      0.11 260 0
      0.21 220 0
end: end
