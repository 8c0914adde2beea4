"""A run's curves and confusion matrix."""

import io
import warnings
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tdg_runtime.camera.training.task import Evaluation
from tdg_runtime.formats.files import write_bytes


def draw(folder: Path, history: list[dict[str, float]], evaluation: Evaluation) -> None:
    figure, epochs = Figure((9, 3.6), layout="constrained"), range(1, len(history) + 1)
    for axes, title, names in zip(
        figure.subplots(1, 2),
        ("Training", "Held-out data"),
        (["loss"], evaluation.metrics),
        strict=True,
    ):
        for name in names:
            axes.plot(epochs, [each[name] for each in history], ".-", label=name)
        axes.set(title=title, xlabel="epoch", ylim=(0, None if title == "Training" else 1))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(alpha=0.3)
        axes.legend(frameon=False)
    _save(figure, folder / "curves.png")

    counts, labels = evaluation.confusions, evaluation.labels
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    figure = Figure((min(3.5 + 0.35 * len(labels), 30),) * 2, layout="constrained")
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    axes.set(xlabel="taken for", ylabel="it was")
    axes.set_xticks(range(len(labels)), labels, rotation=90, parse_math=False)
    axes.set_yticks(range(len(labels)), labels, parse_math=False)
    for row, column in np.argwhere(counts):
        colour = "white" if shares[row, column] > 0.5 else "black"
        axes.text(column, row, counts[row, column], ha="center", va="center", color=colour)
    _save(figure, folder / "confusions.png")


def _save(figure: Figure, path: Path) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # a label may be in a script that the font lacks
        figure.savefig(picture := io.BytesIO(), format="png")
    write_bytes(path, picture.getvalue())
