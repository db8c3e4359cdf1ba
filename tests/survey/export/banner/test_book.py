import json
import shutil

import numpy as np
import openpyxl
import pandas as pd
import pytest
from surveys import write_export, write_study

from altruism.data import InputError
from altruism.survey import analyse, banner_book, init_study

SCALE = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]


def people(size=240):
    random = np.random.default_rng(0)
    return [
        {
            "Q1": ["North", "South"][number % 2],
            "Q2": SCALE[min(4, random.integers(4) + 2 * (number % 2))],
            "Q3": ["Books", "Books,Films", "Films,Music", "Music", "Films"][number % 5],
            "Q4": 18 + number % 60 + number / 1000,
            "Q5_TEXT": f"secret{number} was typed here",
        }
        for number in range(size)
    ]


def study_of(folder, settings="", rows=None):
    return write_study(
        folder,
        rows or people(),
        f'[survey.question.Q3]\nkind = "multiple"\n[survey.question.Q4]\nkind = "number"\n{settings}',
    )


def cells(book, question, column="percent"):
    rows = book.cells[book.cells["question"] == question]
    return rows.pivot(index="answer", columns="group", values=column)


def test_percents_and_tests_equal_rs(shared, tmp_path):
    expected = json.loads((shared / "data/scales/expected.json").read_text())["bfi"]["weighted"]
    init_study(tmp_path / "s", shutil.copy(shared / "data/scales/bfi.csv", tmp_path))
    with (tmp_path / "s/study.toml").open("a") as file:
        file.write('\n[survey.weights]\ncolumn = "weight"\n[survey.scale.agreeable]\nrange = [1, 6]\n')
        file.write('items = ["A1", "A2", "A3", "A4", "A5"]\nreverse = ["A1"]\n')
    book = banner_book(tmp_path / "s", "gender")
    shares, means, tests = expected["A3_by_gender"], expected["agreeable_by_gender"], book.tests.set_index("question")
    for group in ("Man", "Woman"):
        assert cells(book, "A3")[group][list("123456")].to_dict() == pytest.approx(shares[group], rel=1e-6)
        assert cells(book, "agreeable", "value")[group]["Mean"] == pytest.approx(means[group]["mean"], rel=1e-6)
    assert tests.loc["A3", ["statistic", "p"]].tolist() == pytest.approx(
        [shares["rao_scott"]["F"], shares["rao_scott"]["p"]], rel=1e-5, abs=0
    )
    assert tests.loc["agreeable", "p"] == pytest.approx(means["p"], rel=1e-5, abs=0)
    assert {"id", "weight"}.isdisjoint(book.cells["question"])


def test_percents_nets_and_means_are_those_of_pandas(tmp_path):
    book, answers = banner_book(study_of(tmp_path), ["Q1"]), pd.DataFrame(people())
    percents = 100 * pd.crosstab(answers["Q2"], answers["Q1"], normalize="columns")
    np.testing.assert_allclose(cells(book, "Q2").loc[percents.index, percents.columns], percents)
    np.testing.assert_allclose(cells(book, "Q2").loc["Top 2 (net)", percents.columns], percents.loc[SCALE[3:]].sum())
    points = answers["Q2"].map(SCALE.index).add(1).groupby(answers["Q1"]).agg(["mean", "std"]).T
    np.testing.assert_allclose(cells(book, "Q2", "value").loc[["Mean", "SD"], points.columns], points)
    assert cells(book, "Q2", "letters").loc["Mean"].to_dict() == {"North": "", "South": "A", "Total": ""}
    assert set(cells(book, "Q1", "letters").stack()) == {""}


def test_groups_can_overlap_be_bands_or_be_nested(tmp_path):
    book = banner_book(study_of(tmp_path), ["Q3", "q3", "Q4=40,60", "Q1 > Q4=40"])
    assert cells(book, "Q2", "base").iloc[0].to_dict() == {
        "Total": 240,
        "Books": 96,
        "Films": 144,
        "Music": 96,
        "Under 40": 88,
        "40 to under 60": 80,
        "60 or more": 72,
        "North: Under 40": 44,
        "North: 40 or more": 76,
        "South: Under 40": 44,
        "South: 40 or more": 76,
    }
    assert book.tests.query("question == 'Q2'")["test"].iloc[0] == "Bonferroni"


def test_the_study_file_sets_the_rows_the_nets_and_the_filter(tmp_path):
    settings = """
        [survey.banner]
        by = "Q1"
        questions = ["Q3", "Q4"]
        where = { Q2 = ["Agree", "Strongly agree"] }
        nets.Q3 = { Screen = ["Films", "Music"] }
    """
    book, answers = banner_book(study_of(tmp_path, settings)), pd.DataFrame(people()).query(f"Q2 in {list(SCALE[3:])}")
    assert list(book.tests["question"]) == ["Q3", "Q4"] and f"Only the {len(answers)} " in book.notes["Filter"]
    assert cells(book, "Q3", "count")["Total"]["Screen (net)"] == (answers["Q3"] != "Books").sum()
    assert cells(book, "Q4", "value")["Total"]["Mean"] == pytest.approx(answers["Q4"].mean())


def test_small_bases_are_flagged_and_not_tested(tmp_path):
    book = banner_book(study_of(tmp_path, rows=people(58)), "Q1")
    rows = book.cells.query("question == 'Q2' and by == 'Q1'")
    assert (set(rows["flag"]), set(rows["letters"]), rows["p"].count()) == ({"small base"}, {""}, 0)


def test_waves_are_columns_and_a_panel_is_tested_in_pairs(tmp_path):
    first = [{"Q1": SCALE[number % 5]} for number in range(100)]
    second = [
        {"Q1": SCALE[number % 5 + (number % 5 == 0 and number < 60)], "Q2": SCALE[number % 2]} for number in range(100)
    ]
    later = [row | {"ResponseId": f"R_{900 + number:015}"} for number, row in enumerate(second)]
    write_export(tmp_path / "two.csv", later, day="2025-07-02")
    study = write_study(tmp_path, first, '[[survey.wave]]\nname = "two"\nexport = "two.csv"\n[survey]\npanel = true')
    book = banner_book(study, "wave")
    assert cells(book, "Q1", "value").loc["Mean", ["one", "two"]].tolist() == pytest.approx([3, 3.12])
    assert cells(book, "Q1", "letters")["two"]["Mean"] == "A"  # p would be 0.5 for two separate samples
    assert cells(book, "Q2", "base").iloc[0].to_dict() == {"Total": 100, "one": 0, "two": 100}


def test_themes_are_rows_and_groups_with_the_reports_shares():
    book, themes = banner_book(None, ["gender", "others_interact_example_creators"]), analyse().themes.prevalence
    ours = book.cells.query("question == 'others_interact_example' and by == 'Total'")["percent"].iloc[:-1]
    assert sorted(ours) == pytest.approx(sorted(100 * themes.query("question == 'others_interact_example'")["share"]))
    assert book.header.labels[-2:] == ["Yes", "No"] and book.generated


@pytest.mark.parametrize("sheets", ["one", "each"])
def test_the_workbook_links_to_tables_of_real_numbers(tmp_path, altruism, sheets):
    rows = [row | {"Q1": row["Q1"].replace("North", "=1+1")} for row in people()]
    study, out = study_of(tmp_path / "s", rows=rows), tmp_path / "b.xlsx"
    run = altruism("survey", "banner", study, "--by", "Q1", "--counts", "--sheets", sheets, "--out", out)
    assert run.status == 0 and "Held back" in run.err
    book = openpyxl.load_workbook(out)
    *links, _ = [cell for cell in book["Contents"]["A"] if cell.hyperlink]
    assert len(book.sheetnames) == 2 + (1 if sheets == "one" else len(links))
    for link in links:
        name, address = link.hyperlink.location.split("!")
        assert (sheet := book[name.strip("'")])[address].value.startswith(f"{link.value}. ")
    assert sheet.freeze_panes == "B6" and sheet.print_title_rows == "$1:$5"
    found = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in found if cell.value == "=1+1"} == {"s"}
    assert {cell.number_format for cell in found if cell.value == 0.5} == {"0.0%"}
    text = " ".join(str(cell.value) for cell in found)
    assert "Q5_TEXT" in text and not [word for word in ("secret", "R_000", "example.org", "Duration") if word in text]


def test_the_csv_has_the_fixed_columns_and_says_what_it_lacks(tmp_path):
    table = pd.read_csv(banner_book(study_of(tmp_path), "Q1").write(tmp_path / "b.csv"))
    assert ",".join(table.columns[:11]) == "question,answer,by,group,base,effective_base,count,percent,letters,p,holm_p"
    assert table["note"][0].startswith("Held back")


@pytest.mark.parametrize(
    ("by", "message"),
    [
        ([], "needs groups"),
        (["Q11"], "Q1"),
        (["Q4"], "Q4=30,50"),
        (["Q4=50,30"], "must start above"),
        (["Q5_TEXT"], "holds back"),
    ],
)
def test_what_cannot_head_a_banner_is_refused(tmp_path, by, message):
    with pytest.raises(InputError, match=message):
        banner_book(study_of(tmp_path), by)


@pytest.mark.parametrize(("apply", "said"), [("true", "is raked to"), ("false", "is not weighted")])
def test_the_notes_claim_weights_only_where_they_are_applied(tmp_path, apply, said):
    settings = f"[survey.weights]\napply = {apply}\nmargins = {{ Q1 = {{ North = 0.7, South = 0.3 }} }}"
    assert said in banner_book(study_of(tmp_path, settings), "Q1").notes["Weights"]
