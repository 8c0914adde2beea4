import gc
import logging
import signal
from collections import deque
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.live import Live
from rich.text import Text

from tdg_runtime.cli.terminal import PACK_HELP, HubPlace, Send, progress
from tdg_runtime.errors import InputError, unknown

if TYPE_CHECKING:
    from tdg_runtime import Gesture
    from tdg_runtime.osc.bridge import Bridge


def bridge(
    pack: Annotated[
        str | None,
        typer.Argument(
            help=f"{PACK_HELP} hub:NAME follows a hub. Without one, it starts with no gestures."
        ),
    ] = None,
    listen: Annotated[
        str | None,
        typer.Option(
            metavar="[HOST:]PORT",
            show_default="127.0.0.1:9000",
            help="0.0.0.0:PORT lets other machines in.",
        ),
    ] = None,
    send: Send = None,
    dialect: Annotated[
        str,
        typer.Option(
            help="Use the usual ports of wekinator, tuio or vmc. All are always understood."
        ),
    ] = "tdg",
    address: Annotated[
        list[str] | None,
        typer.Option(help="Take only these OSC addresses; * matches anything. May be repeated."),
    ] = None,
    record: Annotated[Path | None, typer.Option(help="Save the input in this folder.")] = None,
    examples: Annotated[
        Path | None,
        typer.Option(
            show_default="beside a pack file", help="Where examples recorded over OSC are kept."
        ),
    ] = None,
    detector: Annotated[
        str | None, typer.Option(help="Also watch a camera, with this exported detector.")
    ] = None,
    classifier: Annotated[
        str | None, typer.Option(help="And with this exported classifier.")
    ] = None,
    source: Annotated[str, typer.Option(help="The camera's number, or a video file.")] = "0",
    hub: HubPlace = None,
    exit_after: Annotated[
        float | None, typer.Option(min=1, help="Stop after this many seconds without a packet.")
    ] = None,
) -> None:
    """Take points over OSC, and send gestures to Godot, Unity or anything else."""
    from tdg_runtime.cli.followers import Followers
    from tdg_runtime.osc import bridge as osc
    from tdg_runtime.osc.dialects import DIALECTS
    from tdg_runtime.osc.pack_reloader import PackReloader
    from tdg_runtime.osc.sending import Sender

    if dialect not in DIALECTS:
        raise InputError(unknown("dialect", dialect, DIALECTS))
    console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
    ports = DIALECTS[dialect].ports
    sender = Sender(send or [str(ports[1])])
    if classifier and not detector:
        raise InputError("--classifier needs a --detector.")
    with osc.listen(listen or str(ports[0])) as inbox, ExitStack() as stack:
        host, port = inbox.getsockname()
        if any(target[1] == port and target[0] in (host, "127.0.0.1") for target in sender.targets):
            raise InputError(f"The bridge cannot send to port {port}, on which it listens.")
        with progress("Learning the gestures"):
            followers = Followers(hub, stack, console.print)
            pack = pack and followers.path(pack)
            if followers.pack:  # the pack's file name changes with each version
                examples = examples or followers.pack.folder / "recorded.yaml"
            packs = PackReloader(pack, examples, console.print, watch=not followers.pack)
        running = osc.Bridge(inbox, sender, packs, console.print, record, address or ())
        if detector:
            from tdg_runtime.camera import Camera

            running.camera = stack.enter_context(
                Camera(followers.path(detector), classifier and followers.path(classifier), source)
            )
        followers.feed(packs, running.camera.watcher if running.camera else None)
        running.follower = followers.pack
        logging.disable(logging.WARNING)  # python-osc would log each packet that it dislikes
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        targets = ", ".join(f"{host}:{port}" for host, port in sender.targets)
        if not packs.examples:
            console.print(
                "Examples recorded over OSC will last until it stops; --examples FILE keeps them."
            )
        gc.freeze()  # or a full collection would go over the libraries, and hold up input for 10 ms
        with closing(running.recorder), suppress(KeyboardInterrupt):
            console.print(
                f"Listening on {host}:{port} for {len(packs.pack)} gestures, and sending to "
                f"{targets}."
            )
            _serve(running, console, exit_after)
        console.print(f"Stopped after {running.router.points:,} points. {_drops(running)}")


def _serve(running: "Bridge", console: Console, exit_after: float | None) -> None:
    router, recent = running.router, deque[str](maxlen=3)
    interval = 0.5 if console.is_terminal else 5.0

    def note(gesture: "Gesture") -> None:
        recent.appendleft(f"{gesture.name} {gesture.confidence:.0%}")

    router.on_gesture.append(note)
    shown, since, points = "", 0.0, 0
    with Live(console=console, auto_refresh=False, transient=True) as live:
        while not exit_after or router.now - running.heard < exit_after:
            running.step()
            if router.now - since < interval:
                continue
            rate = (router.points - points) / (router.now - since)
            since = router.now
            points = router.points
            status = f"{rate:,.0f} points/s from {len(router.tracks)} sources. "
            status += f"Last: {', '.join(recent) or 'none'}. {_drops(running)}"
            if status != shown and console.is_terminal:
                live.update(Text(status), refresh=True)
            elif status != shown:
                console.print(status)
            shown = status


def _drops(running: "Bridge") -> str:
    causes = ", ".join(f"{count:,} {cause}" for cause, count in running.all_drops().most_common())
    return f"Dropped: {causes or 'none'}."
