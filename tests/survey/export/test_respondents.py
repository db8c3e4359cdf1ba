import re

import openpyxl
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from surveys import write_study

from altruism.survey import respondent_data
from altruism.survey.export.spss import spss_names

RELEASED = "[survey.question.Q1_TEXT]\nrelease = true"
TRICKY = ["=1+1", "<r>x</r>", "{=A1}", "é 字 🙂", "+SUM(1)", "0042"]


def test_the_sample_has_answers_codes_weights_and_a_dictionary():
    exported = respondent_data()
    data = exported.data
    assert (len(data), data["weight"].mean(), set(data["source"])) == (100, pytest.approx(1), {"generated sample data"})
    assert (data["others_interact_example_creators"].sum(), data["others_interact_example_creators"].count()) == (
        16,
        20,
    )
    assert exported.dictionary["variable"].tolist() == list(data.columns)


def test_spss_gets_numbers_with_value_labels(tmp_path, altruism):
    assert altruism("export", "--out", tmp_path / "a.sav").status == 0
    frame, about = pyreadstat.read_sav(tmp_path / "a.sav")
    assert about.variable_value_labels["own_aware"] == {1: "Yes", 2: "No", 3: "Unsure"}
    assert frame["own_aware"].value_counts().tolist() == [92, 6, 2]
    assert about.creation_time.year == 2000 and about.file_label.startswith("Generated sample data")


def test_respondents_text_stays_text(tmp_path):
    exported = respondent_data(write_study(tmp_path, [{"Q1_TEXT": text} for text in TRICKY], RELEASED))
    for suffix in ("xlsx", "csv", "sav"):
        exported.write(tmp_path / f"a.{suffix}")
    cells = [row[-1] for row in openpyxl.load_workbook(tmp_path / "a.xlsx")["Respondents"].iter_rows(min_row=2)]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in TRICKY]
    assert pyreadstat.read_sav(tmp_path / "a.sav")[0]["Q1_TEXT"].tolist() == TRICKY
    assert pd.read_csv(tmp_path / "a.csv")["Q1_TEXT"].tolist() == ["'=1+1", *TRICKY[1:4], "'+SUM(1)", "0042"]
    assert (tmp_path / "a-dictionary.csv").exists()


def test_an_unknown_suffix_is_refused(tmp_path, altruism):
    assert altruism("export", "--out", tmp_path / "a.rds").status == 2


@given(st.lists(st.text(max_size=80) | st.sampled_from(["BY", "Q1", "q1", "x" * 70]), max_size=8))
def test_any_names_become_distinct_spss_names(names):
    legal = spss_names(names)
    assert len({name.lower() for name in legal} - {"by"}) == len(names)
    assert all(re.fullmatch(r"[A-Za-z]\w{0,63}", name, re.ASCII) for name in legal)
