format: tdg-pack
version: 1
device: pointer
y_axis: down
gestures:
  check:
  - timed: true
    strokes:
    - |
      0 0 50
      0.2 30 90
      0.45 100 0
  'no':
  - timed: false
    strokes:
    - |
      0 0
      100 100
    - |
      100 0
      0 100
end: end
