"""A combo, built on the events: draw a circle, and then swipe up within a second."""

import pygame

from tdg_runtime import GesturePack
from tdg_runtime.pygame import GESTURE, GestureInput

pygame.init()
screen, clock = pygame.display.set_mode((960, 600)), pygame.time.Clock()
pygame.display.set_caption("Draw a circle, and then swipe up")
pack = GesturePack.builtin("shapes")
pack.merge(GesturePack.builtin("swipes"))
gestures = GestureInput(pack)
gestures.enable(["circle", "up"])
last = None  # the previous GESTURE event

while not pygame.event.peek(pygame.QUIT):
    for event in pygame.event.get(exclude=pygame.QUIT):
        gestures.process(event)
        if event.type == GESTURE:
            follows_circle = last and last.name == "circle" and event.start - last.end < 1
            print(
                "fire tornado!" if follows_circle and event.name == "up" else event.name, flush=True
            )
            last = event
    gestures.update()
    screen.fill((15, 18, 32))
    gestures.draw(screen)
    pygame.display.flip()
    clock.tick(60)
