import pandas as pd
import pytest
from coding_studies import STUDY, code, codes_file, generated_answers, make_study, stored, truth

from altruism.data.errors import InputError
from altruism.survey import (
    analyse,
    banner_book,
    compare,
    crosstab,
    describe_code,
    final_codes,
    load_wave,
    rename_code,
    suggest_wave,
    themes,
)


@pytest.fixture
def large(tmp_path):
    return make_study(tmp_path / "large", why=400)


def price(study):
    return themes(study).prevalence.iloc[0]


def test_the_sample_study_has_the_papers_counts():
    found = themes()
    assert found.prevalence["count"].tolist() == [16, 6, 7, 8, 2]
    assert set(found.prevalence["base"]) == {20}
    assert found.generated


def test_a_changed_mark_changes_the_count(sample_study):
    path = sample_study / "waves" / "2025-05" / "codes.csv"
    path.write_text(path.read_text().replace("privacy,0", "privacy,1"))
    assert themes(sample_study).prevalence["count"].tolist() == [16, 6, 7, 8, 20]


def test_a_random_sample_counts_as_far_as_it_was_coded(large):
    code(large, "first", rows=50, sample=80)
    assert price(large)[["method", "base", "uncoded", "answers"]].tolist() == ["random sample", 50, 0, 400]


def test_the_top_of_a_full_workbook_is_no_random_sample(large):
    code(large, "first", rows=50)
    assert price(large)["method"] == "incomplete"


def test_coding_only_the_striking_rows_of_a_sample_gives_no_share(large):
    code(large, "first", lambda text, name: truth(text, name) if truth(text, "price") else None, sample=80)
    assert price(large)["method"] == "incomplete"
    assert price(large)["low"] < 0.5


def test_a_later_download_leaves_gaps_in_the_sample_until_they_are_coded(large):
    code(large, "first", sample=50)
    make_study(large, why=generated_answers(400) + generated_answers(200, seed=2))
    assert price(large)["method"] == "incomplete"
    gaps = price(large)["uncoded"]
    code(large, "first", sample=gaps, uncoded=True)
    assert price(large)[["method", "base"]].tolist() == ["random sample", 50 + gaps]


def test_an_analyst_can_declare_a_sample_that_she_drew_herself(large):
    code(large, "first", rows=50)
    stored(large).assign(picked="Random").to_csv(codes_file(large), index=False)
    assert price(large)[["method", "base"]].tolist() == ["random sample", 50]


def test_suggestions_narrow_a_samples_interval_and_are_never_counted_as_coding(large, encoder):
    suggest_wave(large, encoder=encoder)
    assert themes(large).prevalence.empty
    code(large, "first", uncertain=30)
    assert price(large)["method"] == "incomplete"
    suggestions = large / "waves" / "spring" / "suggestions.csv"
    suggestions.unlink()
    code(large, "first", sample=80)
    alone, final = price(large), final_codes(large)
    assert alone["base"] == 80
    suggest_wave(large, encoder=encoder)
    assert final_codes(large).equals(final)
    rename_code(large, "price", "cost")
    helped, share = price(large), load_wave(large).texts["why"].map(lambda text: truth(text, "price")).mean()
    assert helped["method"] == "sample and suggestions"
    assert helped["low"] < share < helped["high"]
    assert helped["high"] - helped["low"] < 0.7 * (alone["high"] - alone["low"])


def quote(study, respondent, extra=""):
    with (study / "study.toml").open("a") as file:
        file.write(f'[[survey.coding.quote]]\nrespondent = "{respondent}"\nquestion = "why"\n{extra}\n')


def test_only_picked_quotes_are_given_and_not_once_their_author_is_excluded(tmp_path):
    texts = ["It is cheap,\nthey say, and close", "Habit", "Unpicked"]
    study = make_study(tmp_path, why=texts)
    first, second, _ = load_wave(study).texts.index
    quote(study, first, 'excerpt = "cheap, they [...] close"\ncode = "Price"')
    quote(study, second)
    assert themes(study).quotes[["code", "text"]].to_numpy().tolist() == [
        ["price", "cheap, they [...] close"],
        ["", "Habit"],
    ]
    make_study(study, why=texts, unfinished=[0])
    assert themes(study).quotes["text"].tolist() == ["Habit"]


def test_a_misquotation_or_an_unknown_respondent_is_refused(tmp_path):
    for name, message in (("a", "does not say 'cheap'"), ("b", "no respondent is called")):
        study = make_study(tmp_path / name, why=["It is cheap and close"])
        quote(study, load_wave(study).texts.index[0] if name == "a" else "P-1", 'excerpt = "close ... cheap"')
        with pytest.raises(InputError, match=message):
            themes(study)


@pytest.mark.parametrize("weights", ["", "[survey.weights.margins]\nside = { Left = 1, Right = 3 }"])
def test_a_theme_has_one_share_in_the_report_a_crosstab_and_a_banner_book(large, encoder, weights):
    export = large / "waves" / "spring" / "export.csv"
    pd.read_csv(export).assign(side=["Left", "Right"] * 200, everyone="Yes").to_csv(export, index=False)
    (large / "study.toml").write_text(STUDY + weights, encoding="utf-8")
    code(large, "first", sample=80)
    suggest_wave(large, encoder=encoder)
    found, parts = price(large), ["share", "low", "high"]
    assert found["method"] == "sample and suggestions" and found["share"] != found["count"] / found["base"]
    for rows in (analyse(large).themes.prevalence, crosstab(large, "why_price", "everyone").shares):
        assert rows[parts].iloc[0].tolist() == pytest.approx(found[parts].tolist())
    cells = banner_book(large, "side").cells.query("answer == 'Price'")["percent"] / 100
    assert cells.tolist() == pytest.approx([found["share"], *compare(large, "why_price", "side").groups["mean"]])


def test_a_second_coders_bulk_marks_take_no_answer_out_of_the_sample(large):
    code(large, "first", sample=60)
    before, marks = price(large), stored(large)
    bulk = marks.query("code == 'price' and value == 0").head(2).assign(coder="second", value=1, picked="bulk")
    pd.concat([marks, bulk]).to_csv(codes_file(large), index=False)
    parts = ["count", "base", "unresolved", "share", "low", "high"]
    assert price(large)[parts].tolist() == before[parts].tolist()


@pytest.mark.parametrize("sample", [None, 80])
def test_a_group_of_codes_has_a_net_that_counts_each_answer_once(large, sample):
    export = large / "waves" / "spring" / "export.csv"
    pd.read_csv(export).assign(side=["Left", "Right"] * 200).to_csv(export, index=False)
    code(large, "first", sample=sample)
    for name in ("price", "parking"):
        describe_code(large, name, group="Practical things")
    rows = themes(large).prevalence.query("question == 'why'").set_index("label")
    assert rows.index.tolist() == ["Staff", "Practical things (net)", "Price", "Parking"]
    either = final_codes(large)["why"][["price", "parking"]].dropna().max(axis="columns")
    net = rows.iloc[1]
    assert (net["count"], net["base"], net["share"]) == (either.sum(), len(either), pytest.approx(either.mean()))
    assert net["count"] < rows["count"].iloc[2:].sum()
    assert analyse(large).themes.prevalence["share"].iloc[1] == pytest.approx(either.mean())
    cells = banner_book(large, "side").cells.query("answer == 'Practical things (net)'")["percent"] / 100
    by_side = compare(large, "why_net_practical_things", "side").groups["mean"]
    assert cells.tolist() == pytest.approx([either.mean(), *by_side])
