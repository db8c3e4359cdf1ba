import pytest
from coding_studies import code, make_study, truth

from altruism.data.document import Paragraph, Quote, Table
from altruism.survey import load_wave, themes
from altruism.survey.coding.results.theme_tables import theme_blocks


@pytest.fixture
def study(tmp_path):
    return make_study(tmp_path / "study", why=40)


def read(study):
    blocks = theme_blocks(themes(study))
    paragraphs = [block if isinstance(block, Paragraph) else getattr(block, "note", Paragraph()) for block in blocks]
    text = " ".join("".join(map(str, paragraph.inlines)) for paragraph in paragraphs)
    return text, [[list(map(str, row)) for row in block.rows] for block in blocks if isinstance(block, Table)]


def test_nothing_coded_gives_no_blocks(study):
    assert theme_blocks(themes(study)) == []


def test_the_sample_names_its_coder_and_admits_unknown_reliability():
    text, tables = read(None)
    assert "1 coder (model-labelled)" in text
    assert "reliability of the coding is unknown" in text
    assert tables[0][0] == ["Promoting creators", "16", "20", "80.0%", "58.4% to 91.9%"]


def test_weak_agreement_and_unresolved_answers_are_stated(study):
    code(study, "a")
    code(study, "b", lambda text, name: truth(text, name) and name != "staff")
    text, (shares, agreement) = read(study)
    unresolved = sum(truth(answer, "staff") for answer in load_wave(study).texts["why"])
    assert "two thirds for “Staff”." in text
    assert f"{unresolved} disagreements remain unresolved" in text
    assert shares[1][3] == str(unresolved)
    assert agreement[0][:4] == ["Price", "40", "100.0%", "1.00"]


def test_partial_coding_gives_no_share_unless_it_is_a_random_sample(study):
    code(study, "a", rows=5)
    text, tables = read(study)
    assert "supports no estimate" in text
    assert tables[0][0][4] == "–"
    code(study, "a", sample=20)
    assert "from a random sample" in read(study)[0]


def test_marks_that_are_not_counted_are_mentioned(study):
    code(study, "a")
    make_study(study, why=40, unfinished=[0])
    assert "leave out 3 marks" in read(study)[0]


def test_only_the_picked_answer_is_quoted(study):
    code(study, "a")
    answers = load_wave(study).texts["why"]
    with (study / "study.toml").open("a") as file:
        file.write(f'[[survey.coding.quote]]\nrespondent = "{answers.index[4]}"\nquestion = "why"\n')
    assert [block.text for block in theme_blocks(themes(study)) if isinstance(block, Quote)] == [answers.iloc[4]]
