"""Each format is read back by a library that did not write it."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pyreadstat
import pytest
from surveys import write_rows, write_study

from altruism.survey import init_study, respondent_data

SCALE = ["Never", "Rarely", "Sometimes", "Often", "Always"]
SETTINGS = """
[survey.question.Q2]
shown_if = { Q1 = "Yes" }
[survey.question.Q3]
kind = "number"
unanswered = []
release = true
[survey.question.Q5_TEXT]
release = true
[survey.question.often]
of = "Q2"
top = 2
[survey.scale.score]
items = ["Q2", "Q4"]
"""
ROWS = [
    {
        "Q1": "No" if n % 4 == 0 else "Yes",
        "Q2": "" if n % 4 == 0 or n % 7 == 0 else SCALE[n % 5],
        "Q3": "" if n == 3 else n / 7 - 99 * (n == 1) - 1 / 7,
        "Q4": SCALE[n % 3],
        "Q5_TEXT": "é 字 " * (900 if n == 2 else n),
    }
    for n in range(40)
]
READERS = {
    "csv": lambda path: pd.DataFrame(pl.read_csv(path).to_dict(as_series=False)),
    "xlsx": lambda path: pd.read_excel(path, engine="openpyxl"),
    "parquet": lambda path: pd.DataFrame(pl.read_parquet(path).to_dict(as_series=False)),
    "dta": lambda path: pd.read_stata(path, convert_categoricals=False),
    "sav": lambda path: pyreadstat.read_sav(path)[0],  # no other library here reads SPSS files
}


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    return respondent_data(write_study(tmp_path_factory.mktemp("study"), ROWS, SETTINGS))


@pytest.mark.parametrize("values", ["codes", "labels"])
@pytest.mark.parametrize("suffix", READERS)
def test_no_value_changes(exported, tmp_path, suffix, values):
    path, *_ = exported.write(tmp_path / f"a.{suffix}", values)
    back, typed = READERS[suffix](path), pd.DataFrame(ROWS)
    written = exported.data.drop(columns=list(exported.data.filter(like="_score")) * (values == "codes"))
    assert list(back.columns) == list(written.columns) and {"often", "score"} < set(back.columns)
    for name in ("Q3", "score"):
        np.testing.assert_array_equal(back[name].astype(float), exported.data[name])
    assert back["Q5_TEXT"].fillna("").tolist() == typed["Q5_TEXT"].str.strip().tolist()
    if values == "codes":
        np.testing.assert_array_equal(
            back["Q2"].astype(float), typed["Q2"].map(dict(zip(SCALE, range(1, 6), strict=True)))
        )
    else:
        assert back["Q2"].fillna("").tolist() == typed["Q2"].tolist()
    first = path.read_bytes()
    assert exported.write(path, values)[0].read_bytes() == first


def test_skipped_and_not_shown_are_labelled_missing_values(exported, tmp_path):
    spss, about = pyreadstat.read_sav(exported.write(tmp_path / "a.sav")[0], user_missing=True)
    assert spss["Q2"].map(about.variable_value_labels["Q2"])[[0, 7, 1]].tolist() == ["Not shown", "Skipped", "Rarely"]
    assert [about.variable_measure[name] for name in ("Q1", "Q2", "Q3")] == ["nominal", "ordinal", "scale"]
    assert spss["Q3"][[1, 3]].tolist() == [-99, -999] and about.missing_ranges["Q3"] == [{"lo": -999, "hi": -999}]
    path, dictionary = exported.write(tmp_path / "a.dta")
    stata = pd.read_stata(path, convert_categoricals=False, convert_missing=True)
    assert list(map(str, stata["Q2"][[0, 7]])) == [".b", ".a"]
    labels = pyreadstat.read_dta(path, user_missing=True)[1].variable_value_labels["Q2"]
    assert (labels["a"], labels["b"], labels[5]) == ("Skipped", "Not shown", "Always")
    assert "Held back" in dictionary.read_text(encoding="utf-8")


def test_parquet_keeps_the_order_the_wording_and_what_was_held_back(exported, tmp_path):
    (path,) = exported.write(tmp_path / "a.parquet")
    answers, schema = pd.read_parquet(path)["Q2"], pq.read_schema(path)
    assert answers.cat.ordered and list(answers.cat.categories) == SCALE
    assert json.loads(schema.field("Q2").metadata[b"values"])["5"] == "Always"
    assert schema.metadata[b"note"].startswith(b"Held back")


def test_the_sources_codes_go_out_again(tmp_path):
    labels = {0: "Nobody", 7: "Some", 20: "Everyone"}
    given = pd.DataFrame({"q": [0.0, 7, 20, 7] * 5})
    pyreadstat.write_sav(given, tmp_path / "in.sav", variable_value_labels={"q": labels})
    init_study(tmp_path / "s", tmp_path / "in.sav")
    path, _ = respondent_data(tmp_path / "s").write(tmp_path / "a.dta")
    assert READERS["dta"](path)["q"].tolist() == given["q"].tolist()
    assert set(pd.read_stata(path)["q"]) == set(labels.values())


def test_many_long_names_fit_stata_and_keep_their_ends(tmp_path):
    names = [f"How much do you agree with each of these - item {number}" for number in range(120)]
    write_rows(tmp_path / "in.csv", [names, *([answer] * len(names) for answer in SCALE * 3)])
    init_study(tmp_path / "s", tmp_path / "in.csv")
    path, dictionary = respondent_data(tmp_path / "s").write(tmp_path / "a.dta")
    columns = list(READERS["dta"](path).columns)
    assert columns == pd.read_csv(dictionary)["stata_name"].dropna().tolist() and columns[-1].endswith("item_119")


def test_rare_numbers_that_are_held_back_do_not_get_a_number(tmp_path):
    rows = [{"Q1": number} for number in [0, 2, 10] * 5 + [47]]
    path, _ = respondent_data(write_study(tmp_path, rows, '[survey.question.Q1]\nkind = "single"', closed=False)).write(
        tmp_path / "a.csv", "codes"
    )
    assert pd.read_csv(path)["Q1"].agg(["count", "mean"]).tolist() == [15, 4]


def test_the_codebook_has_wording_codes_bases_and_frequencies(tmp_path, altruism):
    study = write_study(tmp_path / "s", ROWS, SETTINGS, texts={"Q2": "How often?"})
    assert altruism("export", study, "--out", tmp_path / "a.sav", "--codebook", tmp_path / "c.csv").status == 0
    codebook = pd.read_csv(tmp_path / "c.csv").set_index("variable")
    rows, counts = codebook.loc["Q2"], pd.DataFrame(ROWS)["Q2"].value_counts()[SCALE]
    assert rows["answer"].tolist() == [*SCALE, "(Skipped)", "(Not shown)"] and set(rows["label"]) == {"How often?"}
    assert (rows["count"].tolist(), set(rows["base"])) == ([*counts, 4, 10], {26})
    assert rows["code"].tolist()[:5] == [1, 2, 3, 4, 5] and codebook.loc["(note)", "label"].startswith("Held back")
