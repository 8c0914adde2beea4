"""`python -m benchmarks DATA [NAME...]` prints a table of timings, each beside the yardstick."""

import os
import sys
from pathlib import Path

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")

from benchmarks import (
    accuracy,
    balance,
    core,
    endurance,
    engines,
    findings,
    games,
    hosts,
    hub,
    interfaces,
    osc,
    play,
    robustness,
    studio,
    study,
)
from benchmarks.measure import print_results

BENCHMARKS = [
    *accuracy.BENCHMARKS,
    *robustness.BENCHMARKS,
    *play.BENCHMARKS,
    *core.BENCHMARKS,
    *hosts.BENCHMARKS,
    *interfaces.BENCHMARKS,
    *engines.BENCHMARKS,
    *games.BENCHMARKS,
    *balance.BENCHMARKS,
    *osc.BENCHMARKS,
    *studio.BENCHMARKS,
    *findings.BENCHMARKS,
    *study.BENCHMARKS,
    *hub.BENCHMARKS,
    *endurance.BENCHMARKS,
]


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(f"{__doc__}\nNames: {', '.join(each.__name__ for each in BENCHMARKS)}")
    print_results(BENCHMARKS, sys.argv[2:], Path(sys.argv[1]))


main()
