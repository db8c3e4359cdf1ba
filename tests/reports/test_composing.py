import dataclasses
import shutil

import pandas as pd
import pytest
from surveys import write_rows, write_study

from altruism.data.document import Paragraph, Table, walk
from altruism.data.errors import InputError
from altruism.data.study import SAMPLE_FOLDER
from altruism.experiment import run_experiment
from altruism.reports.composing import compose
from altruism.reports.render.markdown import render_markdown
from altruism.reports.sections.published import published_part

RATINGS = [["user", "a", "b", "c"], *([n, 5 + n % 3, n % 4, 0] for n in range(30)), [98, 0, 1, 6], [99, 0, 0, 7]]


def text_of(document):
    return render_markdown(document).decode()


def keys(document):
    return [part.key for part in document.parts]


@pytest.fixture(scope="module")
def experiment():
    return run_experiment()


def test_the_sample_has_the_papers_exhibits_and_says_on_each_that_it_is_generated():
    document = compose()
    exhibits = {exhibit.label: exhibit for exhibit in document.exhibits}
    assert keys(document) == ["findings", "theory", "experiment", "survey", "joint", "appendix"]
    assert all("Generated sample data" in str(exhibits[f"Table {n}"].note) for n in (1, 2, 3, 4, 6, 7))
    assert [bool(exhibits[f"Figure {n}"].stamp) for n in (1, 2, 3)] == [True, False, True]
    assert "replicat" not in text_of(document).lower() and "not shown here" not in text_of(document)


def test_one_changed_answer_changes_the_table(sample_study):
    export = sample_study / "waves/2025-05/qualtrics.csv"
    cells = pd.read_csv(export, dtype=str)
    analysed = cells["ResponseId"].between("R_generated000001", "R_generated000100")
    cells.loc[(analysed & (cells["Q15"] == "Yes")).idxmax(), "Q15"] = "No"
    cells.to_csv(export, index=False)
    assert "| 91 | 7 | 2 | 100 |" in text_of(compose(sample_study))


def test_a_study_with_one_kind_of_data_gives_that_part(tmp_path):
    assert keys(survey := compose(write_study(tmp_path / "survey", [{"Q1": "Yes"}]))) == ["survey"]
    write_rows(tmp_path / "ratings.csv", RATINGS)
    (tmp_path / "study.toml").write_text("format = 1\n[ratings]")
    assert keys(ratings := compose(tmp_path)) == ["findings", "theory", "experiment"]
    assert "enerated" not in text_of(survey) + text_of(ratings)


def test_the_notice_says_which_half_is_generated(tmp_path):
    shutil.copy(SAMPLE_FOLDER / "ratings.csv", tmp_path)
    assert "from the ratings" in compose(write_study(tmp_path, [{"Q1": "Yes"}], "[ratings]")).notice


def test_a_wave_that_nobody_is_left_in_still_reads(tmp_path):
    assert "has 0 respondents" in text_of(compose(write_study(tmp_path, [{"Q1": "Yes", "Finished": "False"}])))


def test_the_analyst_orders_parts_and_quotes_values(tmp_path):
    settings = """
[report]
title = "Ours"
authors = ["The study team"]
sections = ["Discussion", "survey"]
[[report.text]]
section = "discussion"
markdown = "Of **{survey.respondents}** people ({ref.flow}), `{x.y}` <b>stays</b> [text](javascript:x)."
[[report.text]]
section = "survey"
title = "Aside"
file = "aside.md"
"""
    (tmp_path / "aside.md").write_text("## Why\n\n- one\n- two")
    document = compose(write_study(tmp_path, [{"Q1": "Yes"}] * 2, settings))
    assert (document.title, keys(document)) == ("Ours", ["discussion", "survey"])
    assert str(document.parts[0].blocks[0]) == "Of 2 people (Table S1), {x.y} <b>stays</b> [text](javascript:x)."
    assert text_of(document).endswith("### Aside\n\n#### Why\n\n- one\n- two\n")


def test_an_unknown_value_names_the_nearest(tmp_path):
    settings = '[[report.text]]\nsection = "survey"\nmarkdown = "{survey.respondent}"'
    with pytest.raises(InputError, match=r"Did you mean 'survey\.respondents'"):
        compose(write_study(tmp_path, [{"Q1": "Yes"}], settings))


def test_published_figures_appear_only_beside_the_papers_own_data(experiment):
    assert published_part(experiment) is None
    as_if = dataclasses.replace(
        experiment, generated=False, ratings=dataclasses.replace(experiment.ratings, dataset="goodreads")
    )
    text, table = walk(published_part(as_if).blocks)
    assert isinstance(text, Paragraph) and isinstance(table, Table)
    rows = {row[0]: [cell.value for cell in row[1:]] for row in table.rows}
    assert rows["romance: users"] == [7627, 7627]
    assert rows["1/2 uprate children: gain"] == pytest.approx([0.094, experiment.summary["gain_percent"][0] / 100])
    assert len(rows) == 3 + 2 * 9 + 3 * 6


def test_the_findings_can_stand_alone(tmp_path):
    settings = '[survey.headline]\nquestion = "Q1"\n[report]\nsections = ["findings"]'
    document = compose(write_study(tmp_path, [{"Q1": "Yes"}] * 5, settings))
    assert keys(document) == ["findings"] and "5 of 5 respondents" in text_of(document)
