"""Text in Open Sans, with the system's fonts for the scripts that it lacks."""

from functools import cache, lru_cache
from itertools import groupby

import pygame
import pygame.freetype
import ttf_opensans

from tdg_runtime.pygame.drawing import Color

USUAL = str(ttf_opensans.OPENSANS_SEMIBOLD.path)
# The font for text of this size and larger.
HEADING, HEADING_SIZE = str(ttf_opensans.OPENSANS_EXTRABOLD.path), 52
EM = 0.66  # scales a size so that letters are as large as in pygame's default font
# Fallback fonts with wide coverage, tried first. Windows, macOS and Linux each have some of them.
_WIDE_RANGING = (
    "microsoftyahei", "yugothic", "malgungothic", "segoeui", "nirmalaui", "leelawadeeui",
    "pingfangsc", "hiraginosans", "applesdgothicneo", "arialunicodems",
    "notosanscjksc", "droidsansfallback", "notosans", "dejavusans",
)  # fmt: skip


def render_text(words: str, size: int, color: Color) -> pygame.Surface:
    """One line, about `size` pixels from one baseline to the next."""
    own = HEADING if size >= HEADING_SIZE else USUAL
    words = words.replace("\0", "")
    if words.isascii():
        return _font(own, size).render(words, True, color)
    runs = []
    for path, letters in groupby(words, _file_for):
        font = _font(path or own, size)
        runs.append((font.render("".join(letters), True, color), font.get_ascent()))
    baseline = max(ascent for _, ascent in runs)
    height = max(baseline - ascent + image.get_height() for image, ascent in runs)
    line = pygame.Surface((sum(image.get_width() for image, _ in runs), height), pygame.SRCALPHA)
    left = 0
    for image, ascent in runs:
        left = line.blit(
            image, (left, baseline - ascent), special_flags=pygame.BLEND_RGBA_MAX
        ).right
    return line


@cache
def _font(path: str, size: int) -> pygame.font.Font:
    pygame.font.init()
    pygame.register_quit(_font.cache_clear)  # a font does not outlive `pygame.quit`
    return pygame.font.Font(path, round(size * EM))


@lru_cache(maxsize=4096)
def _file_for(letter: str) -> str | None:
    """A system font that has `letter`. `None` if Open Sans has it, or if no font does."""
    if letter.isascii() or not letter.isprintable() or _has(USUAL, letter):
        return None
    return next((path for path in _system_fonts() if _has(path, letter)), None)


@cache
def _system_fonts() -> list[str]:
    pygame.font.init()
    paths = map(pygame.font.match_font, (*_WIDE_RANGING, *sorted(pygame.font.get_fonts())))
    return [path for path in dict.fromkeys(paths) if path]


def _has(path: str, letter: str) -> bool:
    pygame.freetype.init()
    try:
        face = pygame.freetype.Font(path, 12)
        return bool(face.scalable and face.get_metrics(letter)[0])
    except (OSError, pygame.error):  # such as a bitmap emoji font
        return False
