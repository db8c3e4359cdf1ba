import numpy as np
import pandas as pd
import pytest
from coding_studies import PHRASES, generated_answers, make_study, truth

from altruism.data.errors import InputError
from altruism.survey import final_codes, read_codebook
from altruism.survey.coding.machine.proposals import propose_codes, propose_wave
from altruism.survey.coding.machine.telling_words import telling_words
from altruism.survey.coding.store.editing import accept_themes


def table(texts):
    return pd.DataFrame({"id": range(len(texts)), "text": texts})


def test_planted_themes_are_found_and_an_answer_can_have_several(encoder, tmp_path):
    texts = [text.partition(" (visit")[0] for text in generated_answers(300)]
    found = propose_codes(table(texts), tmp_path / "book.csv", themes=12, assigned=tmp_path / "to.csv", encoder=encoder)
    assigned = pd.read_csv(tmp_path / "to.csv")["codes"].str.get_dummies().drop(columns="none", errors="ignore")
    for name in PHRASES:
        planted = pd.Series([truth(text, name) for text in texts]) == 1
        its_themes = assigned.loc[:, assigned[planted].sum() > 0.9 * assigned.sum()]
        assert its_themes[planted].any(axis="columns").mean() > 0.9
    assert assigned.sum(axis="columns").max() > 1
    assert assigned.sum().to_dict() == found.themes.set_index("code")["answers"].to_dict()
    assert [draft.name for draft in read_codebook(tmp_path / "book.csv").proposed] == found.themes["code"].tolist()


def test_no_word_that_fewer_than_three_people_typed_reaches_the_codebook(tmp_path, encoder):
    texts = ["cheap zubafa zubafa", "cheap zubafa", "cheap", "rude staff", "rude staff", "rude staff"]
    study = make_study(tmp_path / "study", why=texts)
    export = study / "waves" / "spring" / "export.csv"
    export.write_text(export.read_text().replace("zubafa,", "zubafa,cheap zubafa"))
    found = propose_wave(study, themes=2, encoder=encoder)
    assert set(found.themes["label"]) == {"Cheap", "Rude, staff"}
    assert "zubafa" not in (study / "codebook.csv").read_text()


def test_a_word_from_one_answer_of_a_theme_does_not_label_it():
    texts = ["no", "no", "no, society", "society matters", "society first", *["cheap"] * 20]
    strengths = np.zeros((len(texts), 2))
    strengths[:3, 0] = strengths[3:5, 1] = 1
    assert telling_words(texts, list(map(str, range(len(texts)))), strengths, 3) == [[], ["society"]]


def test_drafts_count_for_nothing_until_accepted_and_replace_only_drafts(tmp_path, encoder):
    study = make_study(tmp_path / "study", why=60)
    (study / "codebook.csv").unlink()
    with pytest.raises(InputError, match=r"--question.*'why'"):
        propose_wave(study, encoder=encoder)
    first = propose_wave(study, questions=["why"], themes=5, encoder=encoder).themes["code"][0]
    assert final_codes(study).shape == (60, 0)
    accept_themes(study, [first])
    propose_wave(study, themes=2, encoder=encoder)
    assert (read_codebook(study).names, len(read_codebook(study).proposed)) == ([first], 2)
    assert final_codes(study)["why", first].isna().all()


@pytest.mark.parametrize(
    ("texts", "given", "message"),
    [(["", ""], {}, "No theme"), (["cheap"], {}, "No theme"), (["cheap"], {"themes": 0}, "1 to 100")],
)
def test_a_request_that_cannot_be_met_says_why(encoder, texts, given, message):
    with pytest.raises(InputError, match=message):
        propose_codes(table(texts), encoder=encoder, **given)


def test_a_codebook_with_codes_is_not_written_over(study, encoder):
    with pytest.raises(InputError, match="belongs to the study"):
        propose_codes(table(generated_answers(20)), study / "codebook.csv", encoder=encoder)
