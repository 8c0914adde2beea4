"""A picture of a gesture for a game's tutorial: the layout shared with SVG, and PNG output."""

import io

from tdg_runtime.arrays import Floats

SIZE = (400, 460)
BOX = (50, 50, 300, 300)  # left, top, width and height of the drawing, in pixels
CAPTION = 410  # y of the name's centre
WIDTH = 9  # of the line
PAPER, INK, TEXT = "#1b2038", "#78dcff", "#e8ecfa"


def render_png(name: str, lines: list[Floats]) -> bytes:
    import pygame  # only this format needs it

    from tdg_runtime.pygame import render_text, sketch

    card = pygame.Surface(SIZE, pygame.SRCALPHA)
    pygame.draw.rect(card, PAPER, card.get_rect(), border_radius=28)
    area = pygame.Rect(BOX).inflate(5 * WIDTH, 5 * WIDTH)
    card.blit(sketch(lines, area.size, INK, WIDTH), area)
    caption = render_text(name, 50, TEXT)
    caption = pygame.transform.smoothscale_by(
        caption, min(area.width / max(caption.get_width(), 1), 1)
    )
    card.blit(caption, caption.get_rect(center=(area.centerx, CAPTION)))
    pygame.image.save(card, file := io.BytesIO(), "png")
    return file.getvalue()
