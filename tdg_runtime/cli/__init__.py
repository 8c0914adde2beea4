"""The `tdg` command. Commands import what they need when they run, so that `--help` is quick."""

import io
import os
import sys
from importlib.metadata import entry_points

import typer

from tdg_runtime.cli import camera, engine, hub
from tdg_runtime.cli.bench import bench
from tdg_runtime.cli.bridge import bridge
from tdg_runtime.cli.check import check
from tdg_runtime.cli.demo import demo
from tdg_runtime.cli.evaluate import evaluate
from tdg_runtime.cli.exchange import export, import_
from tdg_runtime.cli.prune import prune
from tdg_runtime.cli.replay import replay
from tdg_runtime.cli.report import improve, report
from tdg_runtime.errors import TDGError

app = typer.Typer(
    help="Find gestures in mouse, pen, touch, VR or skeleton input.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for plugin in entry_points(group="tdg.commands"):  # games and apps, which we may not import
    app.command(plugin.name)(plugin.load())
app.command()(check)
app.command()(report)
app.command()(improve)
app.command()(prune)
app.command()(bench)
app.command("import")(import_)
app.command()(export)
app.command()(demo)
app.command()(bridge)
app.add_typer(engine.app, name="engine")
app.add_typer(camera.app, name="camera")
app.add_typer(hub.app, name="hub")
app.command()(replay)
app.command("eval")(evaluate)


def main() -> None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a gesture's name may be in any script
    try:
        app()
    except TDGError as error:
        sys.exit(f"tdg: {error}")
