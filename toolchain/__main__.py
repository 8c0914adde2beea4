"""`python -m toolchain` builds the core for this checkout. See `--help` for the rest."""

import argparse
from pathlib import Path

from toolchain import building

parser = argparse.ArgumentParser(
    prog="python -m toolchain", description="Builds the compiled core."
)
parser.add_argument(
    "what",
    nargs="?",
    default="library",
    choices=["library", "checked", "header", "wheels"],
    help="This checkout's library; a checked one in build/; tdg.h and the bindings; or wheels in dist/.",
)
parser.add_argument(
    "targets", nargs="*", help=f"For wheels, some of: {', '.join(building.WHEELS)}."
)

if __name__ == "__main__":
    arguments = parser.parse_args()
    if arguments.what == "wheels":
        building.build_wheels(arguments.targets or building.WHEELS, Path("dist"))
    elif arguments.what == "header":
        building.write_header()
    else:
        print(building.refresh(checked=arguments.what == "checked"))
