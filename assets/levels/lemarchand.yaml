# Each arm comes along a lane of its own, so that no hand hides another.
# Lanes are in degrees clockwise from the right.
lanes: [-40, -24, -8, 8, 24, 40, 140, 156, 172, 188, 204, 220]

# Pixels from the box at which a hand appears, and at which it stops.
far: 700
near: 345
