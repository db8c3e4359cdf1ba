"""The paper's published figures beside ours, where the ratings are the paper's own."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from ...data.document import COUNT, PERCENT, Column, Format, Part, Reference, Table, plural, prose, texts
from ...data.published import published
from ...experiment import Experiment

_Row = tuple[str, float, float | None, Format]
_CLOSE = 0.05


def published_part(experiment: Experiment) -> Part | None:
    if experiment.ratings.dataset != "goodreads" or experiment.generated:
        return None
    rows = [*_ratings_rows(experiment), *_scenario_rows(experiment)]
    close = sum(ours is not None and abs(ours - theirs) <= _CLOSE * theirs for _, theirs, ours, _ in rows)
    columns = (
        texts("Quantity", (row[0] for row in rows)),
        Column("Published", tuple(shown(theirs) for _, theirs, _, shown in rows)),
        Column("Computed", tuple(shown(ours) for _, _, ours, shown in rows)),
    )
    note = prose(
        "Published: Tables 1, 2 and 6 and Appendix E.1 of Fedorova, Kitch and Podimata, where reviews are rounded to "
        "thousands. Computed gains are means over random collectives, so they need not equal a single draw."
    )
    finding = prose(
        "Of {compared} figures that the paper publishes for these ratings, {close} {are} within {tolerance} of ours "
        "({table}).",
        compared=COUNT(len(rows)),
        close=COUNT(close),
        are=plural(close, "is", "are"),
        tolerance=Format("percent")(_CLOSE),
        table=Reference("published"),
    )
    table = Table("published", "Published and computed figures", columns, note)
    return Part("published", "Comparison with the paper", [finding, table], (finding,))


def _ratings_rows(experiment: Experiment) -> Iterator[_Row]:
    paper = published()["ratings"]
    yield "Users", paper["users"], len(experiment.ratings.users), COUNT
    for place, value in enumerate(paper["singular_values"], 1):
        yield f"Singular value {place}", value, experiment.singular_values.get(place), COUNT
    groups = experiment.groups.set_index("item")
    for genre in paper["genres"]:
        yield f"{genre['name']}: users", genre["users"], groups["users"].get(genre["name"]), COUNT
        yield f"{genre['name']}: reviews", genre["reviews"], groups["total"].get(genre["name"]), COUNT


def _scenario_rows(experiment: Experiment) -> Iterator[_Row]:
    """Only the paper's scenarios that the study runs too."""
    paper, summary = published()["experiment"], experiment.summary
    alike = summary[
        (summary["from"] == paper["from"])
        & np.isclose(summary["strength"].astype(float), float(Fraction(paper["strength"])))
    ]
    for scenario in paper["scenarios"]:
        same = (alike["to"] == scenario["to"]) & np.isclose(alike["fraction"], float(Fraction(scenario["fraction"])))
        for ours in alike[same].head(1).to_dict("records"):
            name = f"{scenario['fraction']} uprate {scenario['to']}"
            yield f"{name}: gain", scenario["gain_percent"] / 100, ours["gain_percent"] / 100, PERCENT
            yield f"{name}: least alpha", scenario["alpha_low"], ours["alpha_low"], COUNT
            yield f"{name}: greatest alpha", scenario["alpha_high"], ours["alpha_high"], COUNT
