"""The figures of a grid that was simulated outside any study."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ....data.document import GENERAL, Chart, Document, Figure, Part
from ....data.document.resolving import printable, rewritten
from ....data.errors import InputError
from ....data.files import StrPath, write_bytes
from ....data.results import SAMPLE_NOTICE
from ....data.study.outputs import writing_outputs
from ....experiment import Simulation
from ....experiment.tipping_point import RELIABLE
from ...rendering import render
from .charts import gain_by_effort, gain_by_size, welfare_by_alpha
from .wording import called, effort_kind, ratio

_MOST_TARGETS = 12


def write_sweep_figures(simulation: Simulation, folder: StrPath) -> list[Path]:
    """Draw what varies in a grid, as PDF, SVG and PNG: gain by size, gain by size and effort, welfare by alpha.

    Files end in the target's place in the grid, up to the twelfth. What a figure does not vary is held at the
    middle one of its values.
    """
    summary, stamp = simulation.summary, SAMPLE_NOTICE if simulation.generated else ""
    figures = [
        Figure(key, chart.title, chart.title, (chart,), number=f"{key}-{place}", stamp=stamp)
        for place, target in enumerate(summary["to"].unique()[:_MOST_TARGETS], 1)
        for key, chart in _charts(summary[summary["to"] == target])
    ]
    if not figures:
        raise InputError("There is no figure to draw. Give more than one fraction, strength, eta, alpha or rank.")
    pictures = render(Document("", (), (rewritten(Part("sweep", "", figures), printable),)), ["figures"])
    files = {Path(folder, Path(name).name.removeprefix("figure-")): content for name, content in pictures.items()}
    with writing_outputs(dict.fromkeys(files, lambda _: True)):
        for path, content in files.items():
            write_bytes(path, content)
    return list(files)


def _charts(summary: pd.DataFrame) -> Iterator[tuple[str, Chart]]:
    effort, target = effort_kind(summary), summary["to"].iloc[0]
    middle = summary[["fraction", effort, "alpha"]].quantile(0.5, interpolation="higher")
    labels = {
        "fraction": f"fraction {ratio(middle['fraction'])}",
        effort: f"{effort} {ratio(middle[effort])}",
        "alpha": f"α {GENERAL(middle['alpha'])}",
    }

    def holding(*axes: str) -> tuple[pd.DataFrame, str]:
        rows = summary[(summary[list(axes)] == middle[list(axes)]).all(axis=1)]
        return rows, f"{called(target)} ({', '.join(labels[axis] for axis in axes)})"

    if summary["fraction"].nunique() > 1:
        rows, title = holding(effort, "alpha")
        point = min(rows["fraction"][rows["rank_rises"] >= RELIABLE], default=None)
        yield "gain-by-size", replace(gain_by_size(rows, point), title=title)
    if summary[effort].nunique() > 1:
        rows, title = holding("alpha")
        yield "gain-by-effort", replace(gain_by_effort(rows), title=title)
    if summary["alpha"].nunique() > 1:
        rows, title = holding("fraction", effort)
        yield "welfare-by-alpha", replace(welfare_by_alpha(rows), title=title)
