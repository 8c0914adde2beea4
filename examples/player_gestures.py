"""Players invent their own gesture for a spell. Press R to record it again, and H for a hint."""

from pathlib import Path

import pygame

from tdg_runtime.pygame import GESTURE, GestureInput, Ghost, RecordScreen

SAVED = Path("my-spells.yaml")  # a shipped game uses the player's data folder: see docs/pygame.md

pygame.init()
screen, clock = pygame.display.set_mode((960, 600)), pygame.time.Clock()
gestures = GestureInput(SAVED if SAVED.exists() else "town")
recording = None if SAVED.exists() else RecordScreen(gestures, "fireball")
hint = None

running = True
while running:
    for event in pygame.event.get():
        (recording or gestures).process(event)
        if event.type == GESTURE:
            print(event.name, flush=True)
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_r:
            recording = RecordScreen(gestures, "fireball")
        elif (
            event.type == pygame.KEYDOWN and event.key == pygame.K_h and "fireball" in gestures.pack
        ):
            hint = (
                None if hint else Ghost(gestures.pack.examples("fireball")[0], (240, 240), "gold")
            )
        elif event.type == pygame.QUIT:
            running = False
    gestures.update()

    screen.fill((30, 50, 45))
    if hint:
        hint.draw(screen, (480, 300), pygame.time.get_ticks() / 1000)
    gestures.draw(screen)
    if recording:
        recording.update()
        recording.draw(screen)
        if recording.done:
            if recording.recorded:
                recording.pack.save(SAVED)
            recording = None
    pygame.display.flip()
    clock.tick(60)
