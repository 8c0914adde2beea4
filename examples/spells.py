"""A small game with gestures added. Each line added for them is marked with `# +`.

Hold the button down and draw a circle, a star or a heart, or give it the path of your own pack.
F3 shows what the recogniser sees.
"""

import sys

import pygame

from tdg_runtime.pygame import GESTURE, GestureInput  # +

pygame.init()
screen = pygame.display.set_mode((960, 600))
pygame.display.set_caption("Draw a circle, a star or a heart")
font, clock = pygame.font.Font(None, 64), pygame.time.Clock()
spells: list[tuple[pygame.Surface, pygame.Rect]] = []
gestures = GestureInput(sys.argv[1] if sys.argv[1:] else "shapes")  # +


def cast(name: str, center: tuple[float, float]) -> None:
    print(name, flush=True)
    word = font.render(name, True, "gold")
    spells.append((word, word.get_rect(center=center)))


running = True
while running:
    for event in pygame.event.get():
        gestures.process(event)  # +
        if event.type == GESTURE:  # +
            cast(event.name, event.center)  # +
        elif event.type == pygame.QUIT:
            running = False
    gestures.update()  # +

    screen.fill((15, 18, 32))
    spells = [(word, place.move(0, -2)) for word, place in spells if place.bottom > 0]
    screen.blits(spells)
    gestures.draw(screen)  # +
    pygame.display.flip()
    clock.tick(60)
