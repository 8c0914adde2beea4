"""`python -m benchmarks DATA [NAME...]` prints a table of timings, each beside the yardstick."""

import os
import sys
from pathlib import Path

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")

from benchmarks import accuracy, core, findings, games, hosts, osc, studio, study
from benchmarks.measure import REFERENCE_YARDSTICK, UNITS, yardstick

BENCHMARKS = [
    *accuracy.BENCHMARKS,
    *core.BENCHMARKS,
    *hosts.BENCHMARKS,
    *games.BENCHMARKS,
    *osc.BENCHMARKS,
    *studio.BENCHMARKS,
    *findings.BENCHMARKS,
    *study.BENCHMARKS,
]


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(f"{__doc__}\nNames: {', '.join(each.__name__ for each in BENCHMARKS)}")
    data, chosen = Path(sys.argv[1]), sys.argv[2:]
    print("| What | Measured | Yardstick | Scaled | Target |\n| --- | --- | --- | --- | --- |")
    for benchmark in BENCHMARKS:
        if chosen and benchmark.__name__ not in chosen:
            continue
        stick = yardstick()
        for what, value, unit, target in benchmark(data):
            shown = value / UNITS.get(unit, 1)
            scaled = f"{stick * 1e6:.0f} µs | {shown * REFERENCE_YARDSTICK / stick:.3g} {unit}"
            print(
                f"| {what} | {shown:.3g} {unit} | {scaled if unit in UNITS else '|'} | {target} |",
                flush=True,
            )


main()
