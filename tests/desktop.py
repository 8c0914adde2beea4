"""Runs a program in a real window, and moves a real pointer over it."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager


class Window:
    def __init__(self, process, environment):
        self.process, self._environment = process, environment
        self._id = self.xdotool("search", "--sync", "--onlyvisible", "--pid", process.pid).split()[
            0
        ]
        self.xdotool("windowfocus", "--sync", self._id)

    def click(self, x, y):
        self.xdotool(
            "mousemove", "--window", self._id, round(x), round(y), "sleep", 0.1, "click", 1
        )

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(
            command, env=self._environment, check=True, capture_output=True, text=True, timeout=60
        ).stdout

    def resize(self, width, height):
        self.xdotool("windowmove", self._id, 0, 0)
        self.xdotool("windowsize", "--sync", self._id, width, height)

    def draw(self, points, held=True, pause=0.008):
        moves = [
            ["mousemove", "--window", self._id, round(x), round(y), "sleep", pause]
            for x, y in points
        ]
        press, release = (["mousedown", 1], ["mouseup", 1]) if held else ([], [])
        self.xdotool(*moves[0], *press, *(word for move in moves for word in move), *release)

    def until(self, happened, action):
        """A program that is still loading sees no input, so the action is repeated."""
        for _ in range(40):
            action()
            time.sleep(0.7)
            if happened():
                return
        raise AssertionError("The program never reacted.")


@contextmanager
def window(display, *arguments, output=None):
    environment = {**os.environ, "DISPLAY": display, "SDL_VIDEODRIVER": "x11"}
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)], env=environment, stdout=output
    ) as process:
        try:
            yield Window(process, environment)
        finally:
            process.kill()
