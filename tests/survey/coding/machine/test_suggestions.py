import io
import sys

import numpy as np
import pandas as pd
import pytest
from coding_studies import CODEBOOK, PHRASES, code, generated_answers, truth
from sklearn.metrics import f1_score

from altruism.data.errors import InputError
from altruism.survey import coding_sheet, suggest_codes, suggest_wave
from altruism.survey.coding.machine.encoder import Encoder
from altruism.survey.settings.coding import DEFAULT_ENCODER

CODES = pd.read_csv(io.StringIO(CODEBOOK))


def answers(count, coded):
    texts = generated_answers(count)
    codes = ["|".join(name for name in PHRASES if truth(text, name)) or "none" for text in texts]
    table = pd.DataFrame({"id": [f"{n:03}" for n in range(count)], "text": texts, "codes": codes})
    return table.assign(codes=table["codes"].where(table.index < coded, "")), table.set_index("id")["codes"]


def f1(found, right, average="micro"):
    suggested = found.suggestions.set_index("id")["codes"]
    marks = [
        codes.str.get_dummies().drop(columns=["none"], errors="ignore") for codes in (right[suggested.index], suggested)
    ]
    return f1_score(*marks[0].align(marks[1], fill_value=0), average=average, zero_division=0)


@pytest.fixture(scope="module")
def real_encoder():
    try:
        Encoder(DEFAULT_ENCODER)
    except InputError as error:
        pytest.skip(str(error))


def test_it_starts_from_the_codebook_and_improves_with_coding(encoder):
    scores = [
        f1(suggest_codes(table, CODES, encoder=encoder), right) for table, right in (answers(200, 0), answers(200, 60))
    ]
    assert 0.7 < scores[0] < scores[1]
    assert scores[1] > 0.95


def test_the_file_has_id_and_codes_for_uncoded_rows_most_doubtful_first(encoder, tmp_path):
    table, _ = answers(50, 30)
    table.loc[40, "text"] = ""
    found = suggest_codes(table, CODES, tmp_path / "out.csv", encoder=encoder)
    written = pd.read_csv(tmp_path / "out.csv", dtype=str).set_index("id")
    assert (list(written), sorted(written.index)) == (["codes"], table["id"][30:].tolist())
    assert written["codes"]["040"] == "none"
    assert found.suggestions["doubt"].is_monotonic_decreasing


def test_quality_is_cross_validated_so_arbitrary_codes_score_as_chance(encoder):
    table, _ = answers(200, 200)
    assert suggest_codes(table, CODES, encoder=encoder).quality["f1"].min() > 0.9
    table["codes"] = np.random.default_rng(0).permutation(table["codes"])
    quality = suggest_codes(table, CODES, encoder=encoder).quality
    assert (quality["precision"] < quality["with_code"] / 200 + 0.1).all()


@pytest.mark.parametrize("texts", [[], [""], ["?"], ["cheap", "cheap"]])
def test_next_to_no_text_is_no_error(encoder, texts):
    table = pd.DataFrame({"id": range(len(texts)), "text": texts, "codes": ""})
    assert len(suggest_codes(table, CODES, encoder=encoder).suggestions) == len(texts)


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [("codes", "price|prize", "Did you mean 'price'"), ("codes", "none|price", "both"), ("id", "000", "repeats")],
)
def test_a_bad_cell_is_reported_before_any_model_is_fetched(column, cell, message):
    table, _ = answers(5, 5)
    table.loc[3, column] = cell
    with pytest.raises(InputError, match=message):
        suggest_codes(table, CODES)


def test_suggestions_never_replace_the_coded_file(tmp_path):
    answers(5, 2)[0].to_csv(tmp_path / "answers.csv", index=False)
    with pytest.raises(InputError, match="one of the inputs"):
        suggest_codes(tmp_path / "answers.csv", CODES, tmp_path / "answers.csv")
    with pytest.raises(InputError, match="someone's work"):
        suggest_codes(answers(5, 2)[0], CODES, tmp_path / "answers.csv")


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(InputError, match=r"pip install \"\.\[suggest\]\""):
        suggest_codes(answers(5, 2)[0], CODES)


def test_a_wave_gets_only_each_questions_own_codes_and_sheets_follow_the_ranking(study, encoder, tmp_path):
    code(study, "first", rows=6)
    with (study / "study.toml").open("a") as file:
        file.write('[survey.coding]\nencoder = "../encoder"\n')
    found = suggest_wave(study).suggestions
    assert len(found) == 10
    assert not found["codes"][found["question"] == "wish"].str.contains("staff").any()
    sheet = coding_sheet(study, tmp_path / "next.xlsx", "first", uncertain=4)
    assert sheet.answers["respondent"].tolist() == found["respondent"][:4].tolist()


def test_the_real_encoder_knows_words_that_the_codebook_does_not_use(real_encoder, vector_cache):
    texts = ["What a bargain", "The cashier was very kind", "Nowhere to leave my vehicle"]
    found = suggest_codes(pd.DataFrame({"id": [0, 1, 2], "text": texts}), CODES).suggestions
    assert found.sort_values("id")["codes"].tolist() == ["price", "staff", "parking"]


def test_real_comments_are_coded_far_better_than_by_words_alone(real_encoder, vector_cache, shared):
    table = pd.read_csv(shared / "data" / "coding" / "nhs_fft.csv", dtype=str, nrows=500).fillna("none")
    given = table.assign(codes=table["codes"].where(table.index < 100, ""))
    found = suggest_codes(given, shared / "data" / "coding" / "nhs_fft_codebook.csv")
    assert f1(found, table.set_index("id")["codes"], "macro") > 0.4
