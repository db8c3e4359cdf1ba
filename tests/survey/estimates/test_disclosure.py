"""No output of a study lets the values of a few people be read, or worked out from sums."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from surveys import write_study

from altruism.data.document import Figure, Number, Range, Table, walk
from altruism.reports.sections.survey import survey_part
from altruism.survey import analyse, banner_book, compare, correlate, crosstab, load_wave, regress, respondent_data
from altruism.survey.estimates.analyses.correlations import Correlations
from altruism.survey.estimates.disclosure.people import ABOUT
from altruism.survey.estimates.disclosure.subtraction import PeopleSets
from altruism.survey.estimates.variables.design import design_of

SECRET = 187_345
COMPARE = '[[survey.compare]]\nquestions = "{}"\nby = "{}"\n'
ANALYSES = [
    '[[survey.table]]\nquestions = "Q9_TEXT"\n',
    '[[survey.table]]\nquestions = "Q9_TEXT"\nwhere = { Q1 = ["a", "b"] }\n',
    COMPARE.format("Q9_TEXT", "Q1"),
    COMPARE.format("Q9_TEXT", "Q2"),
    '[survey.describe]\nquestions = "Q9_TEXT"\nby = "Q2"\n',
    '[[survey.regression]]\nformula = "Q9_TEXT ~ Q1"\nerrors = "classical"\nreference = { Q1 = "a" }\n',
]


def fewest_isolated(columns):
    """By brute force, the size of the smallest set of people on which some combination of the columns lies, up to 3."""
    hat = columns @ np.linalg.pinv(columns.astype(float), rcond=1e-9)
    candidates = np.flatnonzero(hat.diagonal() > 0.3)
    for size in (1, 2, 3):
        for people in itertools.combinations(candidates, size):
            if np.linalg.eigvalsh(hat[np.ix_(people, people)])[-1] > 1 - 1e-7:
                return size
    return np.inf


def numbers_in(survey):
    for block in walk(survey_part(survey).blocks):
        columns = [c for chart in block.panels for c in chart.columns()] if isinstance(block, Figure) else []
        cells = [cell for column in (block.columns if isinstance(block, Table) else columns) for cell in column.cells]
        for cell in (*cells, *getattr(block, "inlines", ()), *getattr(getattr(block, "note", None), "inlines", ())):
            ends = (cell.low, cell.high) if isinstance(cell, Range) else [cell]
            yield from (end.value for end in ends if isinstance(end, Number) and end.value is not None)


def sets_with_a_mean(frame, survey, book):
    """Everyone, and the people behind each mean that is shown, found from its labels alone."""
    yield (everyone := pd.Series(True, frame.index))
    for row in survey.numbers.dropna(subset="mean").itertuples() if len(survey.numbers) else ():
        yield frame["Q1"].isin(["a", "b"]) if row.subgroup else everyone
    for comparison in survey.comparisons:
        yield from (frame[comparison.by] == group for group in comparison.groups.dropna(subset="mean")["group"])
    for group in survey.description.rows.dropna(subset="mean")["group"] if survey.description else ():
        yield frame["Q2"] == group if group else everyone
    for fit in survey.regressions:
        yield from (frame["Q1"] == (term.level or "a") for term in fit.terms.dropna(subset="estimate").itertuples())
    for cell in book.cells.query("question == 'Q9_TEXT' and kind == 'mean'").dropna(subset="value").itertuples():
        yield everyone if cell.by == "Total" else frame[cell.by] == cell.group


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.sets(st.sampled_from(ANALYSES), min_size=1), st.sampled_from(["c", "", "a"]))
def test_a_planted_number_can_be_neither_read_nor_subtracted(tmp_path_factory, seed, analyses, her_group):
    random = np.random.default_rng(seed)
    first = [*"ab" * 15, *random.choice(["a", "c", ""], random.integers(4)), her_group]
    second = np.where(
        random.random(len(first)) < random.choice([0.05, 0.5]), random.choice(["a", "b", ""], len(first)), first
    )
    salaries = [*(30_011 + 1373 * random.permutation(len(first) - 1)), SECRET]
    frame = pd.DataFrame({"Q1": first, "Q2": second, "Q9_TEXT": salaries})
    study = write_study(tmp_path_factory.mktemp("planted"), frame.to_dict("records"), "".join(sorted(analyses)))
    survey, book = analyse(study), banner_book(study, ["Q1", "Q2"])
    shown = np.array([*numbers_in(survey), *book.cells["value"].dropna()])
    assert np.abs(shown - SECRET).min() > 100 and "Q9_TEXT" not in load_wave(study).answers
    sets = list(sets_with_a_mean(frame, survey, book))
    assert sets and fewest_isolated(np.column_stack(sets)) == np.inf


@given(st.integers(0, 10**6), st.integers(8, 70))
def test_no_few_people_follow_from_the_sets_that_are_shown(seed, size):
    random = np.random.default_rng(seed)
    one, other = (random.choice(4, size, p=[0.55, 0.3, 0.1, 0.05])[:, None] == np.arange(3) for _ in range(2))
    nested, boxes = (one[:, :, None] & other[:, None]).reshape(size, -1), random.random((size, 3)) < [0.9, 0.5, 0.05]
    members, base = np.column_stack([np.ones(size, bool), one, other, boxes, nested]), random.random(size) < 0.9
    hidden = PeopleSets(members, design_of(size)).hidden(base)
    assert hidden[0] == (base.sum() < 5) and fewest_isolated(members[base][:, ~hidden]) == np.inf


def test_groups_of_five_are_shown_and_a_person_counts_once_however_many_rows_she_has():
    members = np.column_stack([np.ones(15, bool), np.arange(15)[:, None] // 5 == np.arange(3)])
    assert not PeopleSets(members, design_of(15)).hidden(np.ones(15, bool)).any()
    trials = np.repeat(np.column_stack([np.ones(21, bool), np.arange(21)[:, None] // 10 == np.arange(2)]), 8, axis=0)
    design = design_of(len(trials), persons=np.repeat(np.arange(21), 8))
    assert PeopleSets(trials, design).hidden(np.ones(len(trials), bool)).tolist() == [False, False, True]


@pytest.fixture
def people():
    genders = ["Man", "Woman"] * 20 + ["Non-binary"]
    items = {f"Q{n}": [1 + row * n % 5 for row in range(41)] for n in (2, 3)}
    return pd.DataFrame({"Q1": genders, "Q9_TEXT": [*range(30_011, 84_000, 1373), SECRET], **items})


def hidden_in(comparison):
    return set(comparison.groups.query("hidden")["group"])


def test_a_report_takes_every_total_for_known_and_a_comparison_alone_does_not(tmp_path, people):
    study = write_study(tmp_path, people.to_dict("records"), ANALYSES[2] + COMPARE.format("Q2", "Q1"))
    assert list(map(hidden_in, analyse(study).comparisons)) == [{"Woman", "Non-binary"}] * 2
    alone = compare(study, "Q9_TEXT", "Q1")
    assert hidden_in(alone) == {"Non-binary"} and alone.groups["difference"][1] == pytest.approx(1373)
    assert np.isnan(alone.test.effect) and not alone.shapes


def test_the_analyst_can_allow_subtraction_but_not_of_a_number_that_is_held_back(tmp_path, people):
    declared = "[survey]\nallow_subtraction = true\n" + ANALYSES[2] + COMPARE.format("Q2", "Q1")
    study = write_study(tmp_path, people.to_dict("records"), declared)
    assert list(map(hidden_in, analyse(study).comparisons)) == [{"Woman", "Non-binary"}, {"Non-binary"}]
    hidden = banner_book(study, "Q1").cells.query("flag == 'suppressed' and group == 'Woman'")
    assert set(hidden["question"]) == {"Q1", "Q9_TEXT"}


def test_hidden_groups_do_not_sway_the_overall_test(tmp_path, people):
    rows = [*people.to_dict("records"), {"Q1": "Non-binary", "Q9_TEXT": SECRET + 1}]
    found = compare(write_study(tmp_path, rows), "Q9_TEXT", "Q1")
    assert found.test.p == pytest.approx(compare(people[:40], "Q9_TEXT", "Q1").test.p)


def test_a_table_with_a_small_group_in_its_rows_hides_that_row(tmp_path, people):
    declared = '[survey.describe]\nquestions = "Q1"\nby = "Q2"'
    rows = analyse(write_study(tmp_path, people.to_dict("records"), declared)).description.rows
    assert set(rows.query("hidden and group != ''")["answer"]) == {"Woman", "Non-binary"}
    assert not rows.query("group == ''")["hidden"].any()


def test_a_scale_of_a_number_that_is_held_back_is_held_back(tmp_path, people):
    study = write_study(tmp_path, people.to_dict("records"), '[survey.scale.s]\nitems = ["Q9_TEXT", "Q2"]')
    assert "s" not in respondent_data(study).data and np.isnan(analyse(study).numbers.set_index("question")["max"]["s"])


def test_a_panels_leaver_cannot_be_subtracted_from_a_number_that_is_held_back(study_of):
    first = [*range(30_011, 84_000, 1373), SECRET]
    waves = {"id": range(41), "pay": first}, {"id": range(40), "pay": [pay + 7 + pay % 5 for pay in first[:40]]}
    survey = analyse(study_of('[survey]\npanel = true\n[[survey.table]]\nquestions = "pay"', *waves))
    assert survey.trends.mean_changes["hidden"].all() and not survey.trends.means["hidden"].any()


def test_a_number_that_is_held_back_shows_no_single_value(tmp_path, people):
    (row,) = analyse(write_study(tmp_path, people.to_dict("records"), ANALYSES[0])).numbers.to_dict("records")
    assert (
        row["mean"] == pytest.approx(people["Q9_TEXT"].mean())
        and np.isnan([row["min"], row["median"], row["max"]]).all()
    )


def test_a_frame_shows_everything_on_the_screen_and_its_banner_book_does_not(people):
    assert compare(people, "Q9_TEXT", "Q1").groups.set_index("group").loc["Non-binary", "mean"] == SECRET
    cells = banner_book(people.assign(note=[f"zuzu{n}" for n in range(41)]), "Q1", questions=["Q9_TEXT", "Q1"]).cells
    assert SECRET not in cells["value"].tolist() and "Non-binary" not in cells.to_csv()
    assert "zuzu" not in banner_book(people.assign(note=[f"zuzu{n}" for n in range(41)]), "Q1").cells.to_csv()


def test_rare_answers_stay_in_every_estimate_and_out_of_every_label(tmp_path):
    ages = [19, 20, 21, 22] * 10 + list(range(35, 75, 2))
    frame = pd.DataFrame(
        {"arm": ["A", "B"] * 30, "age": ages, "pet": ["Cat", "Dog", "Dog"] * 19 + ["Axolotl", "Yak", "Yak"]}
    )
    study = write_study(tmp_path, frame.to_dict("records"), '[survey.question.age]\nkind = "single"', closed=False)
    assert "Other answers" in load_wave(study).questions["age"].choices
    assert compare(study, "age", "arm").groups["mean"].tolist() == pytest.approx(frame.groupby("arm")["age"].mean())
    for run, p in [
        (
            lambda data: compare(data, "age", "pet"),
            lambda found: found.contrasts.set_index(["first", "second"])["p"]["Cat", "Dog"],
        ),
        (lambda data: crosstab(data, "pet", "arm"), lambda found: found.tests["p"].item()),
        (lambda data: regress(data, "age ~ pet + arm"), lambda found: found.terms["p"].iloc[-2]),
    ]:
        ours, true = run(study), run(frame)
        assert "Yak" in repr(true) and "Yak" not in repr(ours) + ours.tidy().to_csv()
        assert p(ours) == pytest.approx(p(true), rel=0.02)


def test_every_frame_of_estimates_has_passed_disclosure():
    frames = {
        f"{type(result).__name__}.{name}": own
        for result in analyse().results
        for name, own in vars(result).items()
        if isinstance(own, pd.DataFrame) and len(own)
    }
    assert not [name for name, own in frames.items() if ABOUT in own]
    assert {name for name, own in frames.items() if "hidden" not in own} == {
        "Attrition.arms",
        "Scales._scores",
    }


@pytest.fixture
def one_apart():
    random = np.random.default_rng(3)
    people = pd.DataFrame({"gender": ["Woman"] * 60 + ["Man"] * 50 + ["Other"], "pay": random.normal(5e4, 9e3, 111)})
    return people.assign(view=random.choice(["Yes", "No"], 111), sport=random.choice(["Some", "None at all"], 111))


def test_a_crosstabs_bases_do_not_give_away_a_row_that_is_hidden(study_of, one_apart):
    study = study_of('[[survey.compare]]\nquestions = "pay"\nby = "gender"', one_apart)
    found = crosstab(study, "gender", "view").tidy()
    assert set(found.loc[~found["hidden"], "term"]) == {"Woman"} and found["p"].isna().all()


def test_a_crosstabs_test_leaves_out_a_few_people(study_of, one_apart):
    found, without = crosstab(study_of("", one_apart), "view", "gender"), crosstab(one_apart[:-1], "view", "gender")
    assert found.tests["p"].item() == pytest.approx(without.tests["p"].item())


def test_a_test_is_hidden_with_the_group_that_covers_for_a_few(study_of, one_apart):
    study = study_of('[[survey.compare]]\nquestions = "pay"\nby = "gender"', one_apart)
    (in_report,) = analyse(study).comparisons
    assert compare(study, "pay", "gender").test.p > 0 and np.isnan([in_report.test.p, in_report.rank_test.p]).all()
    assert "is hidden, to protect" in repr(in_report)


@pytest.mark.parametrize(("outcome", "shown"), [("pay", []), ("view", ["gender[Man]"])])
def test_the_other_terms_of_a_model_do_not_give_a_hidden_one(study_of, one_apart, outcome, shown):
    terms = regress(study_of("", one_apart), f"{outcome} ~ gender + sport", model="linear").tidy()
    assert [term for term in terms.loc[~terms["hidden"], "term"] if not term.startswith("sport")] == shown


def salaries():
    random = np.random.default_rng(0)
    years = np.append(random.integers(1, 50, 79), 60)
    frame = {"salary": random.integers(40_001, 99_999, 80), "years": years, "arm": np.resize(["A", "B"], 80)}
    return pd.DataFrame(frame).assign(site=["North"] * 79 + ["South"], is_last=(years == 60) * 1)


def models(*formulas):
    return "".join(f'[[survey.regression]]\nformula = "{formula}"\n' for formula in formulas)


@pytest.mark.parametrize("outcome", ["I(salary * (years >= 60))", "abs(salary - 99000)", "I(salary^9)"])
def test_an_outcome_cannot_pick_out_one_held_back_number(study_of, outcome):
    assert "held back" in regress(study_of("", salaries()), f"{outcome} ~ arm").problem


def test_two_models_cannot_bend_a_predictor_round_one_person(study_of):
    survey = analyse(study_of(models("salary ~ years", "salary ~ I(abs(years - 57))"), salaries()))
    straight, bent = (model.terms["hidden"][0] for model in survey.regressions)
    assert not straight and bent


def test_adjusting_for_one_persons_level_does_not_give_her_away_beside_the_plain_means(study_of):
    plain = '[[survey.compare]]\nquestions = "salary"\nby = "arm"\n'
    survey = analyse(study_of(plain + models("salary ~ arm + site"), salaries()))
    assert survey.regressions[0].terms["hidden"][0] or survey.comparisons[0].means["hidden"].all()


def test_a_held_back_total_of_zeros_and_one_number_is_hidden(study_of):
    picked = '[survey.question.hers]\ncompute = "salary * is_last"\n'
    assert compare(study_of(picked, salaries()), "hers", "arm").means.set_index("group")["hidden"]["B"]


@pytest.mark.parametrize("analysis", ['paired]]\nfirst = "a"\nsecond = "b"', 'regression]]\nformula = "a ~ b"'])
def test_a_subgroup_that_lacks_one_person_gives_no_mean(study_of, analysis):
    frame = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (80, 2)), columns=["a", "b"])
    study = study_of(
        f'[[survey.{analysis}\nwhere = {{ site = "North" }}', frame.assign(site=["North"] * 79 + ["South"])
    )
    survey = analyse(study)
    assert (survey.regressions[0].terms if survey.regressions else survey.paired_means)["hidden"].iloc[-1]


@pytest.mark.parametrize("names", ['"salary", "is_last"', '"is_last", "salary"', '"salary", "spike"'])
def test_a_correlation_cannot_pick_out_one_held_back_number(study_of, names):
    frame = salaries().assign(spike=[0, 1] * 39 + [0, 9000], years=0)
    survey = analyse(study_of(f"[[survey.correlation]]\nquestions = [{names}]", frame))
    assert np.isnan(correlate(study_of("", frame), json.loads(f"[{names}]")).pairs["r"].item())
    assert "to protect a group" in str(survey_part(survey).findings[0])


@pytest.mark.parametrize("release", ["", "[survey.question.salary]\nrelease = true\n"])
def test_a_correlation_with_the_groups_does_not_undo_a_hidden_mean(study_of, release):
    frame = salaries().assign(children=np.repeat([0, 1, 2, 3], [40, 25, 12, 3]))
    settings = COMPARE.format("salary", "children") + '[[survey.correlation]]\nquestions = ["salary", "children"]'
    survey = analyse(study_of(release + settings, frame))
    shown = survey.comparisons[0].groups.dropna(subset="mean")["group"].astype(int)
    sums = [np.ones(80), *(frame["children"] == group for group in shown)]
    sums += [frame["children"]] * int(survey.of(Correlations)[0].pairs["r"].count())
    assert len(sums) > 2 and fewest_isolated(np.column_stack(sums)) == np.inf


def test_hiding_a_column_changes_no_test_and_no_letter(study_of):
    means = np.repeat([0, 0.55, 0.3, 0], [60, 50, 40, 1])
    noise = np.resize([-1, 1], 151)
    study = study_of("", pd.DataFrame({"g": np.repeat([*"abc", ""], [60, 50, 40, 1]), "y": 5 + means + 1.3 * noise}))
    whole, hiding = (banner_book(study, "g", questions=["y"], allow_subtraction=allows) for allows in (True, False))
    assert whole.tests["p"].item() > 0.05 and hiding.tests["test"].item() == "hidden"
    assert not any(whole.cells["letters"]) and not any(hiding.cells["letters"].fillna(""))


@pytest.mark.parametrize(
    "made", ['question.made]\ncompute = "after - salary"', 'scale.made]\nitems = ["after", "salary"]']
)
@pytest.mark.parametrize("lacking", [[0], [0, *range(1, 12, 2)], []])
def test_a_sum_of_held_back_numbers_does_not_leave_over_who_lacks_one(study_of, made, lacking):
    frame = salaries()[["salary", "arm"]].assign(after=lambda own: own["salary"][::-1].to_numpy() + 7.0)
    frame.loc[lacking, "after"] = np.nan
    compared = '[[survey.compare]]\nquestions = ["salary", "after", "made"]\nby = "arm"'
    study = study_of(f"[survey.{made}\n{compared}", frame)
    cells = banner_book(study, "arm", questions=["salary", "after", "made"]).cells
    in_book = cells.query("question == 'made' and kind == 'mean' and by == 'arm'")["value"].isna().tolist()
    assert in_book == analyse(study).comparisons[2].means["hidden"].tolist() == [bool(lacking), len(lacking) > 1]


def test_hiding_a_marginal_mean_changes_no_other_correction(study_of):
    frame = pd.DataFrame({"site": np.repeat([*"abc"], [40, 40, 20]), "y": np.random.default_rng(0).normal(size=100)})
    frame = frame.assign(arm=["A", "B"] * 40 + ["A"] * 17 + ["B"] * 3).round(1)
    own, shown = (
        regress(data, "y ~ arm * site").marginal_means("arm:site").contrasts for data in (frame, study_of("", frame))
    )
    assert 0 < shown["p"].count() < 3 and list(shown["p_holm"].dropna()) == pytest.approx(
        own["p_holm"][shown["p"].notna()]
    )


@pytest.mark.parametrize(
    ("made", "is_shown"),
    [
        ('compute = "salary / 1000"', True),
        ('compute = "salary / years"', True),
        ('compute = "salary / 1000"\nrange = [0, 100]', False),
        ('compute = "salary / (12 - 3 * is_last)"', False),
        ('compute = "salary ** 10"', False),
    ],
)
def test_a_multiple_of_a_held_back_number_does_not_single_anyone_out(study_of, made, is_shown):
    frame = salaries().assign(years=lambda own: own["years"] + 20)
    frame.loc[79, "salary"] = SECRET
    study = study_of(f'[survey.question.made]\n{made}\n[[survey.table]]\nquestions = ["salary", "made"]', frame)
    total = banner_book(study, "arm").cells.query("question == 'made' and kind == 'mean' and by == 'Total'")
    in_report = analyse(study).numbers.set_index("question")["mean"]["made"]
    assert total["value"].notna().item() == pd.notna(in_report) == is_shown


def test_the_one_value_among_a_groups_zeros_cannot_be_subtracted(study_of):
    frame = salaries().assign(counts=[1, 0] * 39 + [1, 1])
    cells = banner_book(
        study_of('[survey.question.made]\ncompute = "salary * counts"', frame), "arm", questions=["made"]
    ).cells
    assert cells.query("kind == 'mean'")["value"].count() == 1


TABLE = '[[survey.table]]\nquestions = ["salary"]\n'


@pytest.mark.parametrize(("skipping", "is_shown"), [(0, True), (1, False), (4, False), (12, True)])
def test_a_held_back_predictor_does_not_leave_over_who_skipped_the_outcome(study_of, skipping, is_shown):
    frame = salaries().assign(years=lambda own: own["years"].mask(own.index < skipping))
    terms = analyse(study_of(TABLE + models("years ~ arm + salary"), frame)).regressions[0].terms.set_index("predictor")
    assert terms["estimate"].notna().to_dict() == {"arm": True, "salary": is_shown, "(Intercept)": is_shown}


@pytest.mark.parametrize("model", ["linear", "logistic"])
def test_an_outcome_that_one_person_has_does_not_give_her_held_back_predictor(study_of, model):
    frame = salaries().assign(is_last=lambda own: (own["salary"].rank() == 40) * 1)
    survey = analyse(study_of(TABLE + models("is_last ~ salary") + f'model = "{model}"', frame))
    assert len(terms := survey.regressions[0].terms) == 2 and terms["estimate"].isna().all()


def test_every_held_back_number_in_an_outcome_is_guarded(study_of):
    frame = salaries().assign(years=lambda own: own["years"].mask(own.index == 3))
    terms = analyse(study_of(TABLE + models("I(years - salary) ~ arm"), frame)).regressions[0].terms
    assert terms.set_index("predictor")["hidden"]["(Intercept)"]


def test_a_multiple_is_checked_against_every_table_of_its_source(study_of):
    frame = salaries().assign(counts=lambda own: (own["arm"] == "B") * 1)
    frame.loc[0, ["salary", "site"]] = np.nan, "South"
    made = '[survey.question.made]\ncompute = "salary * counts"\n'
    made += '[[survey.table]]\nquestions = "made"\nwhere = { site = "North" }\n'
    survey = analyse(study_of(made + COMPARE.format("salary", "arm"), frame))
    assert survey.numbers["mean"].count() == 1 and survey.comparisons[0].means["hidden"].all()


def test_of_two_models_whose_bases_differ_by_a_few_the_first_is_shown_whole(study_of):
    frame = salaries().assign(years=lambda own: own["years"].mask(own.index < 2), arm=["A", "B"] * 35 + [None] * 10)
    raw, adjusted = analyse(study_of(models("salary ~ arm", "salary ~ arm + years"), frame)).regressions
    assert not raw.terms["hidden"].any() and adjusted.terms["hidden"].any()
    rule = '[[survey.exclude.rule]]\nname = "No years"\ndrop_if = { years = { one_of = [], or_blank = true } }\n'
    both = analyse(study_of(rule + models("salary ~ arm", "salary ~ arm + years"), frame)).regressions
    assert not any(model.terms["hidden"].any() for model in both)


def test_the_analyst_can_hold_back_a_number_that_many_share(study_of):
    frame = salaries().assign(salary=lambda own: own["salary"].round(-3))
    study = study_of("[survey.question.salary]\nrelease = false\n" + TABLE, frame)
    (row,) = analyse(study).numbers.to_dict("records")
    assert row["mean"] == pytest.approx(frame["salary"].mean()) and pd.isna(row["max"])
    assert "salary" not in respondent_data(study).data


@pytest.mark.parametrize(("skipping", "is_shown"), [(0, True), (1, False), (12, True)])
def test_no_figure_gives_a_held_back_numbers_spread_in_a_base_that_lacks_one_person(study_of, skipping, is_shown):
    frame = salaries().assign(net=lambda own: (own["salary"] * 0.7 + own["years"] * 99).mask(own.index < skipping))
    settings = (
        '[[survey.correlation]]\nquestions = ["salary", "net"]\n[[survey.compare]]\nquestions = ["salary", "net"]\n'
    )
    survey = analyse(study_of(TABLE + settings + models("salary ~ I(net * 0 + years)"), frame))
    figures = survey.correlations[0]["r"].item(), survey.comparisons[0].test.p, survey.regressions[0].terms["se"][0]
    assert [pd.notna(figure) for figure in figures] == [is_shown] * 3


def test_a_hidden_model_keeps_no_later_result_out(study_of):
    frame = salaries().assign(arm=["A"] * 50 + ["B"] * 30, years=lambda own: own["years"].mask(own.index == 0))
    study = study_of(models("salary ~ arm + years") + COMPARE.format("salary", "arm"), frame)
    survey, cells = analyse(study), banner_book(study, "arm", questions=["salary"]).cells
    assert survey.regressions[0].terms["hidden"].all() and not survey.comparisons[0].means["hidden"].any()
    assert cells.query("kind == 'mean'")["value"].count() == 3


@pytest.mark.parametrize(("staying", "is_shown"), [(3, False), (20, True)])
def test_a_paired_test_needs_five_people_in_both_waves(study_of, staying, is_shown):
    rng = np.random.default_rng(1)
    waves = (
        {"id": range(start, start + 60), "mood": rng.integers(1, 6, 60), "voted": rng.choice(["Yes", "No"], 60)}
        for start in (0, 60 - staying)
    )
    study = study_of('[survey]\npanel = true\n[survey.question.mood]\nkind = "number"', *waves)
    assert pd.notna(compare(study, "mood", "wave").test.p) == is_shown
    assert crosstab(study, "voted", "wave").tests["p"].notna().any() == is_shown
    assert banner_book(study, "wave", questions=["mood", "voted"]).tests["p"].notna().any() == is_shown


@pytest.mark.parametrize(("staying", "is_shown"), [(1, False), (3, False), (30, True), (59, False), (60, True)])
def test_a_mixed_model_tells_no_held_back_number_of_the_few_who_left_or_stayed(study_of, staying, is_shown):
    rng = np.random.default_rng(2)
    pay = rng.normal(50_000, 9000, 120).round()
    second = np.r_[:staying, 60 : 60 + 40 * (staying < 5)]
    waves = {"id": range(60), "pay": pay[:60]}, {"id": second, "pay": pay[second] + rng.integers(0, 9000, len(second))}
    (model,) = analyse(study_of("[survey]\npanel = true\n" + models("pay ~ wave + (1 | person)"), *waves)).regressions
    assert model.terms["estimate"].notna().any() == model.random["estimate"].notna().any() == is_shown


def test_a_hidden_model_names_the_question_that_a_few_skipped(study_of):
    frame = salaries().assign(years=lambda own: own["years"].mask(own.index == 0))
    assert "who skipped “years”" in str(analyse(study_of(models("salary ~ years"), frame)).regressions[0].findings()[0])
