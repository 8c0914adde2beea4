"""One page that needs nothing else, and a CSV file of each of its tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2
import numpy as np

from tdg_runtime.errors import InputError
from tdg_runtime.packs.examples import Example
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.packs.pictures import fit_lines, project
from tdg_runtime.study import baselines, plots
from tdg_runtime.study.analysis import Analysis
from tdg_runtime.study.corpus import Corpus, Track, gather
from tdg_runtime.study.findings import findings, too_few
from tdg_runtime.study.folds import Trainer
from tdg_runtime.study.tables import as_csv

MOST_DRAWN, MOST_OVERLAID = 6000, 40  # strokes on the page, and in one picture
DRAWN_POINTS = 48


@dataclass(frozen=True)
class Report:
    html: str
    tables: dict[str, str]
    """CSV text by name, which is empty where there is nothing to say."""
    findings: list[str]


def make_report(
    folders: Sequence[Path],
    track: Track = lambda items, _: items,
    *,
    recognizers: Mapping[str, Trainer] | None = None,
) -> Report:
    """`recognizers` are the researcher's own, by name. They are scored beside the built-in ones."""
    trainers = recognizers or {}
    for name in trainers.keys() & (baselines.IN_THE_PLANE | baselines.IN_THE_CORE):
        raise InputError(f"A built-in recogniser is called {name!r}. Give yours another name.")
    corpora, notes = gather(folders, track)
    analyses = [Analysis(corpus, trainers, track) for corpus in corpora]
    rows = {
        name: [
            {"synthetic": each.corpus.synthetic, **row}
            for each in analyses
            for row in each.tables[name]
        ]
        for name in analyses[0].tables
    }
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["figure"] = _figure
    pages.globals.update(
        findings=findings, too_few=too_few, plots=plots, overlays=_overlays, outline=_outline
    )
    html = pages.get_template("report.html").render(analyses=analyses, notes=notes)
    told = [
        f"Bots: {line}" if each.corpus.synthetic else line
        for each in analyses
        for line in findings(each)
    ]
    return Report(html, {name: as_csv(own) if own else "" for name, own in rows.items()}, told)


def _figure(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return "\N{EN DASH}" if value is None else str(value)


def _overlays(corpus: Corpus) -> dict[str, dict[str, list[Example]]]:
    """For each gesture and condition, strokes taken evenly from everyone's."""
    sets: dict[str, dict[str, list[Example]]] = {
        name: {each: [] for each in corpus.conditions} for name in corpus.pack
    }
    for (_, condition, gesture), cell in corpus.cells.items():
        sets[gesture][condition] += [each.example for each in cell]
    most = max(min(MOST_DRAWN // max(len(sets) * len(corpus.conditions), 1), MOST_OVERLAID), 1)
    return {
        gesture: {name: own[:: -(-len(own) // most) or 1] for name, own in conditions.items()}
        for gesture, conditions in sets.items()
        if any(conditions.values())
    }


def _outline(pack: GesturePack, example: Example) -> str:
    """SVG path data in a square of side 200."""
    lines = fit_lines(project(pack, example), (14, 14, 172, 172))
    step = sum(map(len, lines)) // DRAWN_POINTS + 1
    thinned = (np.r_[line[::step], line[-1:]].round().astype(int) for line in lines)
    return "".join("M" + " ".join(map(str, line.ravel().tolist())) for line in thinned)
