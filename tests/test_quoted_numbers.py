"""Numbers that the docs quote in prose and tables, where running a page's examples would not check them."""

import json
import re
from pathlib import Path

import pytest

from altruism.data import limits
from altruism.data.ratings.source import study_ratings
from altruism.experiment.exposure import measure_exposure
from altruism.experiment.exposure.learners.catalogue import BUILT_IN


def page(name):
    return " ".join((Path(__file__).parents[1] / "docs" / name).read_text(encoding="utf-8").split())


def test_the_base_of_a_follow_up_question(altruism):
    assert re.search(r"the base becomes: (.*?”)", page("survey.md"))[1] in altruism("survey", "tables").out


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_learners_default_settings(name):
    settings = re.search(rf"\| `{name}` \|.*?\|(.*?)\|", page("exposure.md"))[1]
    quoted = {setting: float(value) for setting, value in re.findall(r"`(\w+)` ([\d.]+)", settings)}
    fields = BUILT_IN[name].model_fields
    assert quoted == {setting: field.default for setting, field in fields.items() if field.default is not None}


def test_the_default_size_and_draws_of_exposure():
    draws = measure_exposure(study_ratings().to_frame()[:200], "poetry", "popular", top=1).draws
    assert (len(draws), set(draws["members"])) == (10, {10})
    assert "5% by default" in page("exposure.md") and "run in place of ten" in page("exposure.md")


@pytest.mark.parametrize(
    "row",
    [
        f"on disk and unpacked | {limits.FILE_BYTES / 1e9:g} GB",
        f"columns of a table | {limits.COLUMNS:,}",
        f"cells of a table | {limits.CELLS / 1e6:g} million",
        f"characters in a cell | {limits.CELL_CHARACTERS / 1e6:g} million",
        f"may have any size | {limits.LINE_BYTES / 1e6:g} MB",
        f"in one grid | {limits.SIMULATIONS / 1e6:g} million",
    ],
)
def test_the_limits(row):
    assert f"{row} |" in page("files.md")


def test_each_figure_beside_r_is_one_of_rs_own(shared):
    known = []
    for folder in ("scales", "models"):
        expected = (shared / "data" / folder / "expected.json").read_text()
        json.loads(expected, parse_float=lambda text: known.append(float(text)))
    quoted = re.findall(r"(?<![\d.])(?<!level = )(?<!quant = )\d+\.\d+(?![\d%])", page("beside-r.md"))
    assert len(quoted) >= 20
    for figure in quoted:
        assert figure in {f"{abs(value):.{len(figure.split('.')[1])}f}" for value in known}
