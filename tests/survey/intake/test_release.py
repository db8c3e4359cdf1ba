import io
import json
import zipfile
from contextlib import suppress

import pypdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from surveys import declare, write_columns, write_study, write_table

from altruism.data import InputError
from altruism.reports import write_report
from altruism.survey import add_code, banner_book, coding_sheet, init_study, load_wave, respondent_data

PEOPLE = 14
COMMON = {
    "yes or no": ["Yes", "No"],
    "scale": ["Disagree", "Neutral", "Agree"],
    "words": ["Tea", "Milk"],
    "ticks": ["Tea;Milk", "Tea", "Milk"],
    "numbers": [20, 31, 47],
    "points": [1, 2, 3],
    "nothing": [""],
}
PLANTED = [
    "{}",
    "My {} diagnosis",
    "Tea;{}",
    "Very {}",
    "Yes, {}",
    "3 - {}",
    "{}@example.org",
    "Other: {}",
    "4 - Very {}",
    "Strongly {}",
    "Don't know ({})",
    "I agree, {}",
]
COLUMNS = st.tuples(
    st.sampled_from(["Q{}", "Q9_{}", "Prénom {}", "consent{}", "Comments [{}]"]),
    st.sampled_from(["QID{}_TEXT", "QID9_{}", "data{}"]),
    st.sampled_from(list(COMMON)),
    st.dictionaries(st.integers(0, PEOPLE - 1), st.sampled_from(PLANTED), max_size=PEOPLE),
)


def text_in(content):
    if content.startswith(b"%PDF"):
        return " ".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(content)).pages)
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b" ".join(map(archive.read, archive.namelist()))
    return content.decode(errors="ignore")


def everything_handed_on(study, out, formats):
    write_report(study, out, formats)
    for suffix in ("csv", "xlsx", "sav"):
        respondent_data(study).write(out / f"data.{suffix}")
    if len(closed := [name for name, question in load_wave(study).questions.items() if question.has_one_choice]) > 1:
        with suppress(InputError):  # nobody may be in any group
            banner_book(study, closed[0]).write(out / "banner.csv")
    return " ".join(text_in(file.read_bytes()) for file in [study.file, *out.rglob("*.*")]).casefold()


def planted_study(folder, columns, as_qualtrics):
    """An export in which each planted word, `zuzu` and a number, occurs once. Only `why` is being coded."""
    cells = {("why", "Why?", "QID99_TEXT"): [f"Because of lulu{row}" for row in range(PEOPLE)]}
    cells["score", "Score", "QID98_TEXT"] = [20.5 + row % 5 for row in range(PEOPLE)]
    for n, (name, import_id, common, planted) in enumerate(columns, 1):
        usual = (COMMON[common] * PEOPLE)[:PEOPLE]
        column = [planted[row].format(f"zuzu{n}x{row}") if row in planted else usual[row] for row in range(PEOPLE)]
        cells[name.format(n), f"Question - {n}", import_id.format(n)] = column
    if as_qualtrics:
        export = write_columns(folder / "e.csv", cells)
    else:
        export = write_table(folder / "e.csv", {name: column for (name, _, _), column in cells.items()})
    study = init_study(folder / "study", export)
    if any("In study.toml" in note for note in study.notes):  # nothing leaves a study that has an open question
        return None
    add_code(study, "warm", questions=["why"])
    names = [name for name, question in load_wave(study).questions.items() if question.has_one_choice]
    for by in names[:2]:
        declare(study, f"[[survey.crosstab]]\nquestions = {json.dumps(names)}\nby = {json.dumps(by)}")
        declare(study, f'[[survey.compare]]\nquestions = "score"\nby = {json.dumps(by)}')
        declare(study, f'[[survey.regression]]\nformula = "score ~ C(`{by}`)"')
    return study


@settings(max_examples=10)
@given(st.lists(COLUMNS, min_size=3, max_size=8), st.booleans())
def test_a_word_that_one_person_typed_leaves_only_if_its_question_is_released(tmp_path_factory, columns, as_qualtrics):
    folder = tmp_path_factory.mktemp("planted")
    study = planted_study(folder, columns, as_qualtrics)
    text = (
        everything_handed_on(study, folder / "out", "html,xlsx") if study else (folder / "study/study.toml").read_text()
    )
    assert "zuzu" not in text and "lulu" not in text


def test_no_format_holds_a_planted_word_and_each_says_what_is_held_back(tmp_path):
    columns = [("Q{}", "data{}", common, {0: "My {} diagnosis"}) for common in COMMON]
    study = planted_study(tmp_path, columns, as_qualtrics=True)
    assert "zuzu" not in everything_handed_on(study, tmp_path / "out", None)
    for file in [study.file, *(tmp_path / "out").glob("report.*"), *(tmp_path / "out").glob("data*.[xs]*")]:
        assert "Held back" in text_in(file.read_bytes()), file.name


def wave_of(tmp_path, cells, settings="", name="Q1"):
    return load_wave(write_study(tmp_path, [{name: cell} for cell in cells], settings, closed=False))


DRINKS = ["Tea"] * 5 + ["Kvass"] * 4 + ["Mead"]


@pytest.mark.parametrize(
    ("settings", "choices"),
    [
        ("", ("Tea", "Other answers")),
        ("[survey.question.Q1]\nrelease = true", ("Kvass", "Mead", "Tea")),
        ('[survey.question.Q1]\nchoices = ["Tea", "Mead", "Kvass"]', ("Tea", "Mead", "Kvass")),
        ('[survey.headline]\nquestion = "Q1"\nanswer = "Mead"', ("Mead", "Tea", "Other answers")),
    ],
)
def test_rare_answers_count_together_unless_the_analyst_names_them(tmp_path, settings, choices):
    wave = wave_of(tmp_path, DRINKS, settings)
    assert (wave.questions["Q1"].choices, wave.answers["Q1"].count()) == (choices, 10)


def test_a_closed_questions_rare_choices_were_picked(tmp_path):
    wave = load_wave(write_study(tmp_path, [{"Q1": drink} for drink in DRINKS]))
    assert wave.questions["Q1"].choices == ("Kvass", "Mead", "Tea")


def test_only_analysed_people_make_an_answer_common(tmp_path):
    responses = [*[{"Q1": "Tea"}] * 5, *[{"Q1": "Mead"}] * 2, {"Q1": "Mead", "Finished": "False"}]
    assert load_wave(write_study(tmp_path, responses, closed=False)).questions["Q1"].choices == ("Tea", "Other answers")


def test_a_name_that_suggests_an_identifier_needs_five_people(tmp_path):
    wave = wave_of(tmp_path, ["Leeds"] * 5 + ["Hull"] * 4, name="city")
    assert wave.questions["city"].choices == ("Leeds", "Other answers")


@pytest.mark.parametrize(
    ("settings", "released", "exported"),
    [
        ("", "no", False),
        ('[[survey.table]]\nquestions = "Q1_TEXT"', "summaries", False),
        ("[survey.question.Q1_TEXT]\nrelease = true", "yes", True),
    ],
)
def test_numbers_that_tell_people_apart_stay_in_until_named(tmp_path, settings, released, exported):
    wave = wave_of(tmp_path, range(700, 720), settings, "Q1_TEXT")
    assert (wave.released["Q1_TEXT"], "Q1_TEXT" in wave.answers) == (released, exported)
    assert ("Q1_TEXT" in respondent_data(tmp_path).data) == exported


def test_coding_a_box_where_most_said_no_shows_coders_the_comments_and_readers_none(tmp_path):
    write_study(tmp_path, [{"Q1": cell} for cell in ["No"] * 9 + ["My knee hurts"]], closed=False)
    add_code(tmp_path, "pain", questions=["Q1"])
    wave = load_wave(tmp_path)
    assert (wave.texts["Q1"].iloc[-1], wave.questions["Q1"].choices) == ("My knee hurts", ("No", "Other answers"))


def test_coded_text_reaches_its_coders_and_is_exported_only_when_released(tmp_path):
    study = init_study(tmp_path / "s", write_table(tmp_path / "e.csv", {"why": [f"As lulu{n} said" for n in range(9)]}))
    add_code(study, "warm", questions=["why"])
    assert "lulu3" in text_in(coding_sheet(study, tmp_path / "sheet.xlsx", "AB").path.read_bytes())
    assert "why" not in respondent_data(study).data and "why" not in load_wave(study).answers
    assert "why" in load_wave(study, release="why").answers
    assert "why" in respondent_data(declare(study, "[survey.question.why]\nrelease = true")).data


def test_three_people_make_an_answer_common_only_where_every_answer_has_three(tmp_path):
    assert wave_of(tmp_path, ["Tea"] * 9 + ["Mead"] * 3).questions["Q1"].choices == ("Mead", "Tea")
    assert wave_of(tmp_path, ["Tea"] * 9 + ["Mead"] * 4 + ["Kvass"]).questions["Q1"].choices == ("Tea", "Other answers")


@pytest.mark.parametrize(
    ("numbers", "released"),
    [
        ([10115, 20095, 80331] * 9 + [11000 + 731 * n for n in range(20)], "no"),
        ([8001, 3011] * 9 + [1204, 4051, 6003, 1204], "no"),
        ([0] * 30 + [48213], "no"),
        ([1950 + n % 23 for n in range(50)], "yes"),
        ([30000 + 500 * (n % 23) for n in range(50)], "yes"),
    ],
    ids=["postcodes", "short postcodes", "a staff number", "years", "amounts"],
)
def test_numbers_that_look_like_codes_are_typed_text(tmp_path, numbers, released):
    assert wave_of(tmp_path, numbers, name="Q1_TEXT").released["Q1_TEXT"] == released


def test_a_prolific_accounts_history_stays_in_and_an_age_does_not(tmp_path):
    people = {n: {"Total approvals": 300 + n // 2, "Age": 20 + n // 2} for n in range(1, 31)}
    released = load_wave(write_study(tmp_path, [{"Q1": "Yes"}] * 30, prolific=people)).released
    assert (released["prolific_total_approvals"], released["prolific_age"]) == ("no", "yes")
