"""Makes a pack, saves it, and finds its gestures in strokes and in a stream. No pygame needed."""

import numpy as np

from tdg_runtime import GesturePack, Recognizer, Runtime

pack = GesturePack(device="pointer")
pack.add("check", [(0, 50), (30, 90), (100, 0)])
pack.add("bolt", [(60, 0), (20, 50), (70, 50), (30, 100)])
pack.save("spells.yaml")

# A stroke: you know where it starts and ends.
match = Recognizer(GesturePack.load("spells.yaml")).classify([(300, 210), (340, 270), (470, 110)])
print("stroke:", match.name if match else "no gesture")

# A stream: push each sample, and update once a frame.
runtime = Runtime(pack, budget_ms=1.0)
for frame in range(120):
    t = frame / 60
    x = np.interp(t, [0, 0.3, 0.6, 0.9], [500, 420, 530, 450])
    y = np.interp(t, [0, 0.3, 0.6, 0.9], [100, 190, 195, 300])
    runtime.push((x, y), t)
    for gesture in runtime.update(t):
        print(f"stream: {gesture.name}, from {gesture.start:.2f} s to {gesture.end:.2f} s")
