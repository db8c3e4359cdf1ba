import pytest
from surveys import write_table

from altruism.data.errors import InputError
from altruism.survey import init_study, load_wave, questions


@pytest.fixture
def study(tmp_path):
    columns = {"id": range(9), "age": [20, 30, 40] * 3, "drink": ["Tea", "Milk", "Tea"] * 3}
    return init_study(tmp_path / "s", write_table(tmp_path / "e.csv", columns)).folder


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_later_runs_read_by_the_record_and_do_not_guess_again(study):
    edit(study / "waves/1/e.csv", "Milk", "Tea;Tea")
    assert load_wave(study).questions["drink"].kind == "single"
    edit(study / "waves/1/e.csv", ",40,", ",forty,")
    with pytest.raises(InputError, match="row 4, column 'age': 'forty' is not a number"):
        load_wave(study)


def test_a_setting_overrules_the_record_for_as_long_as_it_stands(study):
    edit(study / "study.toml", "[survey.exclude]", '[survey.question.age]\nkind = "single"\n[survey.exclude]')
    assert questions(study).table.iloc[1][["kind", "why"]].tolist() == ["single", "study.toml says so"]
    edit(study / "study.toml", 'kind = "single"', "")
    assert questions(study).table.iloc[1][["kind", "why"]].tolist() == ["number", "it holds numbers"]


def test_a_damaged_record_is_named(study):
    edit(study / "waves/1/e.csv.columns.json", '"number"', '"amount"')
    with pytest.raises(InputError, match=r"columns.json: is damaged"):
        load_wave(study)


def test_the_command_prints_the_fixed_columns(study, altruism):
    assert altruism("survey", "questions", study, "--csv").out.startswith("column,role,kind,why,released")
