"""`tdg hub`: publish, status, pull, rollback, serve and manifests."""

import os
import socket
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tdg_runtime.cli.terminal import AsJson, Force, HubPlace, print_table, refuse_to_overwrite
from tdg_runtime.errors import InputError, TDGError

if TYPE_CHECKING:
    from tdg_runtime.hub.records import Run

app = typer.Typer(
    help="Verify packs and models, and deliver them to running games.", no_args_is_help=True
)
Name = Annotated[str, typer.Argument(help="What devices follow, such as 'spells'.")]
Namespace = Annotated[str, typer.Option(help="In Kubernetes.")]


@app.command()
def publish(
    name: Name,
    sources: Annotated[
        list[Path], typer.Argument(help="A pack or an exported model; or with --train, data.")
    ],
    held_out: Annotated[
        list[Path],
        typer.Option(help="Strokes, streams, recordings, clips or photos. May be repeated."),
    ],
    train: Annotated[
        Literal["pack", "detector", "classifier"] | None,
        typer.Option(help="Make this from the data first."),
    ] = None,
    threshold: Annotated[
        float, typer.Option(min=0, max=1, help="The least F1, accuracy or average precision.")
    ] = 0.8,
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="NAME=VALUE",
            help="keep or device for a pack; an option of `tdg camera train` for a model.",
        ),
    ] = None,
    may_drop_gestures: Annotated[
        bool,
        typer.Option(
            "--may-drop-gestures", help="Allow it to lack a gesture that the live version has."
        ),
    ] = False,
    may_be_untested: Annotated[
        list[str] | None,
        typer.Option(
            metavar="GESTURE",
            help="Allow this new or changed gesture though the data does not test it. "
            "May be repeated.",
        ),
    ] = None,
    strokes_only: Annotated[
        bool,
        typer.Option(
            "--strokes-only",
            help="The game takes only strokes drawn with a button, so no stream is needed.",
        ),
    ] = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Run again whenever the files change.")
    ] = False,
    hub: HubPlace = None,
) -> None:
    """Verify a candidate, and make it live unless it is poor, untested or worse than what is."""
    from tdg_runtime.hub import publishing
    from tdg_runtime.hub.records import Order, checked, default_hub
    from tdg_runtime.hub.repository import Repository

    if len(sources) > 1 and not train:
        raise InputError("Give one file, or say what to --train from these.")
    paths = [str(each.absolute()) for each in sources]
    pairs = (each.partition("=") for each in settings or ())
    order = Order(
        file=None if train else paths[0], train=train, data=paths if train else [],
        held_out=[str(each.absolute()) for each in held_out], threshold=threshold,
        settings={key.replace("-", "_"): value for key, _, value in pairs},
        may_drop_gestures=may_drop_gestures, may_be_untested=may_be_untested or [],
        strokes_only=strokes_only,
    )  # fmt: skip
    checked(name)
    repository = Repository(hub or default_hub(), create=True)
    for _ in publishing.changes(order):
        _report_outcome(
            publishing.Publisher(repository, name, publishing.new_run(order)).publish(),
            final=not watch,
        )
        if not watch:
            return


@app.command(hidden=True)
def work(name: Name, run: str, hub: HubPlace = None) -> None:
    """Carry out a run that a hub has queued."""
    from tdg_runtime.hub.publishing import Publisher
    from tdg_runtime.hub.records import default_hub
    from tdg_runtime.hub.repository import Repository

    repository = Repository(hub or default_hub())
    if (queued := repository.run(name, run)).stage == "queued":  # a cluster may start a Job twice
        ended = Publisher(repository, name, queued).publish()
        _report_outcome(ended, final=ended.stage == "failed")


def _report_outcome(run: "Run", final: bool) -> None:
    words = f"{run.stage.capitalize()}. {run.reason}"
    if final and run.stage in ("refused", "failed"):
        raise TDGError(words)
    print(words, flush=True)


@app.command()
def status(
    name: Annotated[str | None, typer.Argument(show_default="all")] = None,
    hub: HubPlace = None,
    as_json: AsJson = False,
) -> None:
    """Show runs, versions, and what each device has."""
    import msgspec

    from tdg_runtime.hub.client import reach

    def when(seconds: float) -> str:
        return f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M}"

    source = reach(hub)
    for each in map(source.status, [name] if name else source.names()):
        if as_json:
            print(msgspec.json.encode(each).decode())
            continue
        print(
            f"{each.name}: version {each.live} is live. {each.changes[0].reason}"
            if each.live
            else f"{each.name}: nothing is live."
        )
        tables = {
            ("version", "kind", "made", "on held-out data"): [
                [
                    str(v.number),
                    v.kind,
                    when(v.created),
                    v.measured or ", ".join(f"{key} {x:.3f}" for key, x in v.metrics.items()),
                ]
                for v in each.versions
            ],
            ("run", "stage", "reason"): [
                [when(run.updated), run.stage, run.reason] for run in each.runs[:10]
            ],
            ("device", "version", "last heard", "trouble"): [
                [d.id, str(d.number), when(d.seen), d.trouble] for d in each.devices
            ],
        }
        for header, rows in tables.items():
            if rows:
                print_table(header, rows, words=len(header))


@app.command()
def pull(
    name: Name,
    out: Annotated[
        Path | None, typer.Option(show_default="NAME.yaml, or NAME.zip for a model")
    ] = None,
    version: Annotated[int | None, typer.Option(min=1, show_default="the live one")] = None,
    hub: HubPlace = None,
    force: Force = False,
) -> None:
    """Fetch a version, and check it."""
    from tdg_runtime import GesturePack
    from tdg_runtime.formats.files import write_bytes
    from tdg_runtime.hub.client import reach
    from tdg_runtime.hub.following import suffix, verified

    source = reach(hub)
    wanted = source.version(name, version) if version else source.live(name)
    out = out or Path(name + suffix(wanted))
    refuse_to_overwrite(out, force)
    write_bytes(out, verified(source.fetch(name, wanted.number), wanted))
    # It may have been published as YAML.
    if wanted.kind == "pack" and out.suffix.lower() == ".json":
        write_bytes(out, GesturePack.load(out).as_file(out))
    print(f"Wrote version {wanted.number} of {name} to {out}.")


@app.command()
def rollback(
    name: Name,
    to: Annotated[
        int | None, typer.Option(min=1, show_default="the one that was live before")
    ] = None,
    hub: HubPlace = None,
) -> None:
    """Make an earlier version live again."""
    from tdg_runtime.hub.client import reach

    print(f"Version {reach(hub).rollback(name, to)} of {name} is live.")


@app.command()
def serve(
    hub: HubPlace = None,
    listen: Annotated[
        str,
        typer.Option(metavar="[HOST:]PORT", help="Any but a loopback host needs TDG_HUB_TOKEN."),
    ] = "127.0.0.1:8642",
    data: Annotated[
        Path | None,
        typer.Option(help="The folder that runs may read. Without it, the hub starts none."),
    ] = None,
    image: Annotated[
        str | None, typer.Option(help="Run each as a Kubernetes Job of this image.")
    ] = None,
    namespace: Namespace = "tdg",
) -> None:
    """Serve a repository over HTTP, with a status page."""
    from tdg_runtime.hub.records import default_hub
    from tdg_runtime.hub.repository import Repository
    from tdg_runtime.hub.server import Hub  # isort: skip
    from tdg_runtime.hub.access import Access
    from tdg_runtime.hub.workers import Processes, Workers
    from tdg_runtime.osc import resolve

    (host, port), place = resolve(listen), hub or default_hub()
    access = Access(os.environ.get("TDG_HUB_TOKEN"), os.environ.get("TDG_HUB_DEVICE_TOKEN"))
    access.check_for(host)
    workers: Workers = Processes(place)
    if image:
        from tdg_runtime.hub.cluster import Jobs

        workers = Jobs(place, image, namespace)
    served = Hub(Repository(place, create=True), workers, access, data)
    try:
        listener = socket.create_server((host, port), backlog=2048)
    except OSError as error:
        raise TDGError(
            f"Cannot listen on port {port} of {host}: {error.strerror}. Choose another with --listen."
        ) from None
    print(f"Serving {place} at http://{host}:{port}", flush=True)
    with listener, suppress(KeyboardInterrupt):
        served.serve(listener)


@app.command()
def manifests(
    image: Annotated[str, typer.Option(help="Built from our Dockerfile.")],
    pack: Annotated[
        str | None, typer.Option(help="The name of the pack that devices follow.")
    ] = None,
    detector: Annotated[str | None, typer.Option(help="The same for a detector.")] = None,
    classifier: Annotated[str | None, typer.Option(help="The same for a classifier.")] = None,
    devices: Annotated[int, typer.Option(min=0, help="How many device nodes there are.")] = 1,
    bucket: Annotated[
        str | None,
        typer.Option(
            metavar="s3://BUCKET", show_default="a volume", help="Where the repository is."
        ),
    ] = None,
    namespace: Namespace = "tdg",
) -> None:
    """Print the Kubernetes objects of a hub and its devices."""
    import json

    import yaml

    from tdg_runtime.hub.manifests import REPOSITORY, cluster
    from tdg_runtime.hub.records import checked

    if not (pack or detector) or (classifier and not detector):
        raise InputError(
            "Say what devices follow: a --pack, or a --detector with or without a --classifier."
        )
    for name in filter(None, (pack, detector, classifier, namespace)):
        checked(name)
    objects = cluster(image, namespace, bucket or REPOSITORY, devices, pack, detector, classifier)
    # Going through JSON copies shared objects, which YAML would write as aliases.
    yaml.safe_dump_all(json.loads(json.dumps(objects)), sys.stdout, sort_keys=False)
