"""`tdg demo`: a window to draw in."""

from pathlib import Path

import pygame

from tdg_runtime.demo.board import Board, summary
from tdg_runtime.demo.script import ScriptedClock, play_script
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.pygame.window import open_window, save_screenshot


def run(pack: GesturePack, headless: bool, screenshot: Path | None, send: list[str]) -> bool:
    """Returns False if a scripted stroke was not found as it should be."""
    screen = open_window("tdg demo", headless)
    try:
        if headless:
            clock = ScriptedClock()
            board = Board(screen, pack, send, clock)
            passed = play_script(board, clock)
        else:
            board, frames, passed = Board(screen, pack, send), pygame.time.Clock(), True
            while board.running:
                for event in board.update():
                    print(summary(event), flush=True)
                board.draw()
                pygame.display.flip()
                frames.tick(60)
        if screenshot:
            board.draw()
            save_screenshot(screen, screenshot)
        return passed
    finally:
        pygame.quit()
