"""Loads or trains a candidate for publishing. A pack or a model becomes one file."""

import io
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from tdg_runtime.errors import InputError
from tdg_runtime.exchange.importing import PACKS, Importer
from tdg_runtime.formats.files import Schema, read_bytes
from tdg_runtime.formats.safe_yaml import respelled
from tdg_runtime.hub.records import Kind, Stage, StoredOrder
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.pruning import select


class Candidate(NamedTuple):
    kind: Kind
    data: bytes


class _PackRecipe(msgspec.Struct, forbid_unknown_fields=True):
    keep: Annotated[int, msgspec.Meta(ge=1)] = 5
    device: str | None = None


def from_file(path: Path) -> Candidate:
    """A pack, or an exported model's folder or zip."""
    if not path.is_dir() and not zipfile.is_zipfile(path):
        return Candidate("pack", read_bytes(path))
    from tdg_runtime.camera.models import read_model

    (card, files), packed = read_model(path), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            # A ZipInfo has a fixed date, so equal models give equal bytes.
            archive.writestr(zipfile.ZipInfo(name), data)
    return Candidate(card.kind, packed.getvalue())


def train(
    order: StoredOrder, scratch: Path, enter: Callable[[Stage], None], say: Callable[[str], object]
) -> Candidate:
    if order.train == "pack":
        recipe, paths = _settings(order.settings, _PackRecipe), list(map(Path, order.data))
        whole = Importer(device=recipe.device).take(paths)
        # Options, strictness and each gesture's first example come from a pack, if one is first.
        base = GesturePack.load(paths[0]) if paths[0].suffix.lower() in PACKS else whole
        chosen = select(whole, recipe.keep).with_y_axis(base.y_axis)
        firsts = [(name, base.examples(name)[0]) for name in base if base is not whole]
        rest = [(name, each) for name in chosen for each in chosen.examples(name)]
        base.with_examples(firsts + rest).save(scratch / "pack.yaml")
        return from_file(scratch / "pack.yaml")
    from tdg_runtime.camera import training
    from tdg_runtime.camera.recipe import Recipe

    given = {"kind": order.train, "data": order.data, "held_out": order.held_out}
    training.train(_settings(order.settings | given, Recipe), scratch / "run", say=say)
    enter("converting")
    training.export(scratch / "run", scratch / "model")
    return from_file(scratch / "model")


def _settings(settings: dict[str, Any], schema: type[Schema]) -> Schema:
    try:
        return msgspec.convert(respelled(settings, schema), schema, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"Among the settings: {error}.") from None
