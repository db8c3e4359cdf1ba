import pytest
from surveys import write_export, write_rows, write_study

from altruism.data.errors import InputError
from altruism.data.sample.survey import sample_wave
from altruism.data.study import SAMPLE_FOLDER
from altruism.survey import analyse, themes


def counts(survey, question):
    return survey.shares["count"][survey.shares["question"] == question].tolist()


def test_the_sample_study_gives_the_papers_counts():
    survey = analyse()
    assert [counts(survey, name) for table in survey.tables[:2] for name in table.questions] == [
        *([92, 6, 2], [57, 15, 28]),
        *([68, 27, 5], [62, 30, 8], [20, 79, 1], [20, 75, 5]),
    ]
    assert (survey.headline["count"], survey.wave.seconds.mean()) == (32, 8 * 60 + 33)
    assert themes().prevalence[["count", "base"]].values.tolist() == [[n, 20] for n in (16, 6, 7, 8, 2)]


def test_the_sample_files_are_what_their_generator_gives():
    for name, text in sample_wave().items():
        assert (SAMPLE_FOLDER / "waves/2025-05" / name).read_text(encoding="utf-8") == text


def test_the_command_shows_the_tables_and_labels_the_sample(altruism):
    run = altruism("survey", "tables")
    assert "Table 3." in run.out and "8:33" in run.out and "the 20 who said “Yes”" in run.out
    assert "Generated sample data" in run.err
    assert "Gender: Woman" in altruism("survey", "tables", "--by", "gender").out
    assert altruism("survey", "tables", "--csv").out.startswith("question,answer,count,base,share,low,high")


FOLLOW_UP = (
    '[survey.question.Q2]\nchoices = ["Daily", "Unsure"]\nshown_if = { Q1 = "Yes" }\n[[survey.table]]\nquestions = "Q2"'
)


def test_not_shown_skipped_and_unsure_stay_distinct(tmp_path):
    pairs = [("Yes", "Daily"), ("Yes", "Unsure"), ("Yes", ""), ("No", ""), ("No", "Daily"), ("", "")]
    shares = analyse(write_study(tmp_path, [{"Q1": a, "Q2": b} for a, b in pairs * 3], FOLLOW_UP)).shares
    assert shares[["answer", "count", "base", "skipped", "not_shown"]].values.tolist() == [
        ["Daily", 3, 6, 3, 9],
        ["Unsure", 3, 6, 3, 9],
    ]


def test_minus_99_tells_skipped_from_not_shown_without_any_setting(tmp_path):
    shares = analyse(
        write_study(tmp_path, [{"Q1": cell} for cell in ("1", "-99", "", "") * 5], '[[survey.table]]\nquestions = "Q1"')
    ).shares
    assert shares[["base", "skipped", "not_shown"]].values.tolist() == [[5, 5, 10]]


def two_waves(folder, settings):
    write_export(folder / "two.csv", [{"Q7": "1"}] * 48 + [{"Q7": "2"}] * 32, first=500)
    second = f'[[survey.wave]]\nname = "two"\nexport = "two.csv"\ncolumns = {{ Q1 = "Q7" }}\n{settings}'
    return write_study(folder, [{"Q1": "Yes"}] * 56 + [{"Q1": "No"}] * 14, second)


def test_a_renamed_and_recoded_question_gives_newcombes_published_interval(tmp_path):
    changes = analyse(two_waves(tmp_path, 'relabel = { Q1 = { 1 = "Yes", 2 = "No" } }')).changes.set_index("answer")
    # Newcombe (1998), Table II, example (a): 56/70 - 48/80 is 0.0524 to 0.3339.
    assert changes.loc["No", ["difference", "low", "high"]].tolist() == pytest.approx([0.2, 0.0524, 0.3339], abs=5e-5)


def test_an_answer_that_the_earlier_wave_does_not_know_is_an_error(tmp_path):
    with pytest.raises(InputError, match="has the answers '1', '2' where wave 'one' had 'Yes', 'No'"):
        analyse(two_waves(tmp_path, ""))


def test_an_earlier_wave_can_be_named(tmp_path):
    assert counts(analyse(two_waves(tmp_path, ""), wave="one"), "Q1") == [56, 14]


def test_a_derived_question_needs_all_its_parts(tmp_path):
    settings = """columns = { Q2 = "" }
[survey]
question = { Q1 = {}, Q2 = {}, either = { any_of = { Q1 = "Yes", Q2 = "Yes" } } }
headline = { question = "either" }"""
    survey = analyse(write_study(tmp_path, [{"Q1": "No"}], settings))
    assert survey.headline is None and survey.wave.not_asked == ("Q2", "either")


def test_choices_set_apart_are_not_in_the_base(tmp_path):
    people = [{"Q1": answer} for answer in ("Good", "Good", "Bad", "No opinion") * 3]
    shares = analyse(write_study(tmp_path, people, '[survey.question.Q1]\napart = "no opinion"')).shares
    assert shares[["answer", "base", "apart", "skipped"]].values.tolist() == [["Bad", 9, 3, 0], ["Good", 9, 3, 0]]


def test_themes_are_compared_between_waves_that_are_fully_coded(tmp_path):
    write_export(tmp_path / "two.csv", [{"why_TEXT": "b"}] * 6, first=7)
    study = write_study(tmp_path, [{"why_TEXT": "a"}] * 6, '[[survey.wave]]\nname = "two"\nexport = "two.csv"')
    write_rows(study / "codebook.csv", [["code", "label"], ["x", "X"]])
    for wave, marks in (("one", {n: n % 2 for n in range(1, 7)}), ("two", dict.fromkeys(range(7, 13), 1))):
        rows = ([f"R_{number:015}", "why_TEXT", "a", "x", mark] for number, mark in marks.items())
        write_rows(study / "waves" / wave / "codes.csv", [["response", "question", "coder", "code", "value"], *rows])
    assert analyse(study).changes[["answer", "difference"]].values.tolist() == [["Theme: X", 0.5]]


def test_the_next_wave_is_planned_for_the_hardest_plausible_share(tmp_path):
    survey = analyse(
        write_study(
            tmp_path,
            [{"Q1": "No"}, {"Q1": "Yes"}] * 3 + [{"Q1": "No"}],
            '[survey.headline]\nquestion = "Q1"\nanswer = "No"\n[survey.next_wave]',
        )
    )
    assert survey.sample_sizes["for_margin"].iloc[0] == 385


def test_a_drafted_table_follows_its_question_to_a_new_name(tmp_path):
    settings = '[[survey.table]]\nquestions = "Q1"\n[survey.question.helped]\ncolumn = "Q1"'
    assert counts(analyse(write_study(tmp_path, [{"Q1": "Yes"}, {"Q1": "No"}] * 3, settings)), "helped") == [3, 3]
