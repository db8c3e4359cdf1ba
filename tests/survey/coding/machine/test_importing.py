import re
import shutil
import sys

import numpy as np
import pandas as pd
import pytest
from coding_studies import PHRASES, code, codes_file, fill, generated_answers, make_study, response, truth
from sklearn.metrics import precision_recall_fscore_support

from altruism.data.errors import InputError
from altruism.reports import write_report
from altruism.survey import (
    banner_book,
    coding_sheet,
    final_codes,
    forget,
    load_wave,
    merge_codes,
    rename_code,
    suggest_wave,
    themes,
)
from altruism.survey.coding.machine import suggestions
from altruism.survey.coding.machine.code_tables import read_machine_codes
from altruism.survey.coding.store.coded import open_coding
from altruism.survey.coding.store.scores import read_imported, read_scores

_ = np.nan
A, B, C = IDS = [response(number) for number in range(3)]
RIGHT = [[1, 1, 0], [0, 0, 1], [0, 0, 0]]
"""Price, staff and parking, in the answers to `why`."""


@pytest.fixture(scope="module")
def coded(tmp_path_factory):
    study = make_study(tmp_path_factory.mktemp("study"), why=4, wish=2, unfinished=[3])
    codebook = study / "codebook.csv"
    codebook.write_text(codebook.read_text().replace(",Staff,", ',"Staff, service",'))
    return open_coding(study)


def read(coded, tmp_path, text, **options):
    (file := tmp_path / "model.csv").write_text(text.replace("$A", A).replace("$B", B).replace("$C", C))
    return read_machine_codes(coded, file, **options)


def scores_of(found, question="why"):
    return found.scores.xs(question, level="question").to_numpy()


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("id,price,staff,parking\n$A,1,1,0\n$B,0,0,1\n$C,0,0,0", {}),
        ('ResponseId,Price,"Staff, service",Parking\n$C,no,No,FALSE\n$A,yes,TRUE,n\n$B,0.0,0%,100%', {}),
        ("id,price,staff,parking\n$A,x,x,\n$B,,,x\n$C,,,", {"blank": "none"}),
        ("id,why_price,why_staff,why_parking\n$A,1,1,0\n$B,0,0,1\n$C,0,0,0", {}),
        ("id,p_price,staff prob,parking,parking_score\n$A,1,1,0,.9\n$B,0,0,1,.9\n$C,0,0,0,.9", {}),
        ("id,codes\n$A,price|staff\n$B,**Parking**.\n$C,None", {}),
        ('id,LLM themes\n$A,"Staff, service, Price"\n$B,parking;\n$C,', {"blank": "none"}),
        ('id,codes\n$A,"[""price"", ""staff""]"\n$B,[\'parking\']\n$C,[]', {}),
        ("id,price,Proposed codes,codes\n$A,,,price|staff\n$B,,,parking\n$C,,,none", {}),
        ("id,code_1,code_2\n$A,price,staff\n$B,parking,\n$C,none,", {}),
        ("id,code\n$A,price\n$B,parking\n$A,staff", {"blank": "none"}),
        ("id,question,code\n$A,why,price\n$A,Why do you shop here?,staff\n$B,WHY,parking\n$C,why,none", {}),
        ("id,code,value\n$A,price,1\n$A,staff,1\n$A,parking,0\n$B,parking,1\n$C,price,0", {}),
    ],
)
def test_every_layout_gives_the_same_codes(coded, tmp_path, text, options):
    found = read(coded, tmp_path, text, **options)
    np.testing.assert_array_equal(scores_of(found), RIGHT)
    assert np.isnan(scores_of(found, "wish")).all()


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("id;staff;price\n$A;0,125;1\n$B;NA;0,5", [[1, 0.125, _], [0.5, _, _], [_, _, _]]),
        ("id,codes\n$A,staff\n$B,\n$C,none", [[0, 1, 0], [_, _, _], [0, 0, 0]]),
        ("id,code,score\n$A,staff,0.25\n$A,price,\n$B,price,0.75", [[_, 0.25, _], [0.75, 0, _], [_, _, _]]),
    ],
)
def test_what_the_machine_did_not_code_is_not_taken_for_0(coded, tmp_path, text, right):
    np.testing.assert_array_equal(scores_of(read(coded, tmp_path, text)), right)


def test_a_workbook_of_pseudonyms_can_hold_several_questions(coded, tmp_path):
    table = {"Respondent id": coded.wave.respondents[[1, 1]], "Question id": ["why", "wish"], "price": [True, False]}
    with pd.ExcelWriter(tmp_path / "model.xlsx") as book:
        pd.DataFrame({"prompt": ["Code these."], "model": ["any"]}).to_excel(book, sheet_name="About", index=False)
        pd.DataFrame(table).to_excel(book, sheet_name="Codes", index=False, startrow=2)
    found = read_machine_codes(coded, tmp_path / "model.xlsx")
    assert (scores_of(found)[1, 0], scores_of(found, "wish")[1, 0], found.scores.count().sum()) == (1, 0, 2)


def test_a_coders_workbook_that_a_machine_filled_in_is_read(coded, tmp_path):
    coding_sheet(coded.study, tmp_path / "model.xlsx", "model")
    found = read_machine_codes(coded, fill(tmp_path / "model.xlsx"))
    assert scores_of(found).tolist() == [[truth(text, name) for name in PHRASES] for text in generated_answers(4)[:3]]


def test_rows_and_columns_that_are_not_read_are_named(coded, tmp_path):
    found = read(coded, tmp_path, f"id,staff,prize\n$A,1,0\n{response(3)},junk,0")
    assert found.notes == (
        "Rows left out, as their ids are excluded or unknown: 1, the first in row 3.",
        "Columns that were not read: 'prize'.",
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,price\n$A,1", "Name one of 'why', 'wish' with --question"),
        ("id,question,price\n$A,whyy,1", "row 2, column 'question'.*Did you mean 'why'"),
        ("id,staff\n$A,1\n$B,", "row 3, column 'staff': is blank.*--blank none"),
        ("id,codes\n$A,staff\n$B,", "row 3, column 'codes': is blank.*--blank none"),
        ("id,code\n$A,staff\n$A,price", "no row for 2 of the answers.*--blank none"),
        ("id,staff\n$A,0\n$B,85", "row 3, column 'staff': '85' is not between 0 and 1"),
        ("id,staff\n$A,maybe", "row 2, column 'staff': 'maybe' is not a number"),
        ("id,codes\n$A,staff|prize", "row 2, column 'codes'.*Did you mean 'price'"),
        ("id,codes\n$A,staff|none", "both 'none' and a code"),
        ("id,staff\n$A,1\n$B,0\n$A,0", "row 4: gives 'staff' another value than row 2"),
        ("id,codes\n$A,staff|price\n$B,none\n$A,parking", "row 4: lists other codes than row 2"),
        ("id,code\n$A,staff\n$B,none\n$A,none", "row 4: lists other codes than row 2"),
        ("id,codes,staff\n$A,staff,1", "Keep one or the other"),
        ("id,my codes,model codes\n$A,staff,staff", "could be in 'my codes', 'model codes'"),
        ("id,codes", "has a header and no rows"),
        ("id,output\n$A,staff", "has nothing in a column 'codes'"),
        ("id,staff\n1,1", "none of its ids is a response of wave 'spring'"),
        ("id,question,staff\n$A,wish,1", "has no code for any answer"),
    ],
)
def test_an_unclear_table_is_refused_with_its_place_and_the_fix(coded, tmp_path, text, message):
    with pytest.raises(InputError, match=rf"model\.csv.*{message}"):
        read(coded, tmp_path, text)


TEXTS = generated_answers(400)
TRUE = pd.DataFrame({name: [truth(text, name) for text in TEXTS] for name in PHRASES}, map(response, range(400)))
EAGER = (TRUE | (np.random.default_rng(5).random(TRUE.shape) < 0.15)).astype(int).rename_axis("id").reset_index()
"""Generated codes of a machine that misses nothing, and adds a code to 15% of the other answers."""


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    study = make_study(tmp_path_factory.mktemp("sampled") / "study", why=TEXTS, wish=4)
    code(study, "first", sample=100, questions=["why"])
    return study


@pytest.fixture
def sampled(template, tmp_path):
    return shutil.copytree(template, tmp_path / "study")


def shares(study):
    return themes(study).prevalence.set_index("code")


def test_the_blind_sample_measures_and_corrects_imported_codes_which_are_no_marks(sampled, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    marks, final = codes_file(sampled).read_bytes(), final_codes(sampled)
    quality = suggest_wave(sampled, machine_codes=EAGER).quality.set_index("code")
    assert codes_file(sampled).read_bytes() == marks and final_codes(sampled).equals(final)
    found, is_sampled = shares(sampled), final["why", "price"].notna().to_numpy()
    for name in PHRASES:
        people, machine = TRUE[name].to_numpy()[is_sampled], EAGER[name].to_numpy()[is_sampled]
        right = precision_recall_fscore_support(people, machine, average="binary")[:3]
        assert tuple(quality.loc[name, ["precision", "recall", "f1"]]) == pytest.approx(right)
        line = np.polyfit(machine, people, 1)
        assert found["share"][name] == pytest.approx(np.polyval(line, EAGER[name].mean()))
    assert found["low"]["parking"] < TRUE["parking"].mean() < found["high"]["parking"] < EAGER["parking"].mean()
    assert suggest_wave(sampled).quality.set_index("code").equals(quality)


def test_a_banner_book_says_when_its_percents_draw_on_a_model(sampled):
    def note():
        return banner_book(sampled, "wave", questions="why").tables[0].stub.note

    assert "random sample" in note() and "model" not in note()
    suggest_wave(sampled, machine_codes=EAGER)
    assert "model-labelled codes" in note()


def test_codes_for_the_sample_alone_are_measured_and_narrow_nothing(sampled, altruism, tmp_path):
    alone = shares(sampled)
    EAGER[final_codes(sampled)["why", "price"].notna().to_numpy()].to_csv(tmp_path / "trial.csv", index=False)
    run = altruism("survey", "suggest", sampled, "--from", tmp_path / "trial.csv")
    assert "codes from trial.csv, on the blind sample" in run.out
    assert "lacks 75% of the answers to 'why'" in run.err
    assert shares(sampled).equals(alone)


def test_a_table_into_which_the_coders_marks_were_copied_is_refused(sampled):
    combined, is_sampled = EAGER.copy(), final_codes(sampled)["why", "price"].notna().to_numpy()
    combined.loc[is_sampled, list(PHRASES)] = TRUE[is_sampled].to_numpy()
    with pytest.raises(InputError, match="exactly the coders' codes for all 100 sampled answers"):
        suggest_wave(sampled, machine_codes=combined)
    assert read_scores(open_coding(sampled)) is None
    assert (suggest_wave(sampled, machine_codes=combined, independent=True).quality["f1"] == 1).all()


def test_our_suggester_leaves_imported_codes_even_if_they_come_while_it_learns(sampled, encoder, monkeypatch):
    load = suggestions.load_encoder
    with monkeypatch.context() as patch:
        patch.setattr(
            suggestions, "load_encoder", lambda *given: suggest_wave(sampled, machine_codes=EAGER) and load(*given)
        )
        suggest_wave(sampled, encoder=encoder)
    suggest_wave(sampled, encoder=encoder)
    coded = open_coding(sampled)
    scores = read_scores(coded).reindex(coded.answers.index)
    np.testing.assert_array_equal(scores.xs("why", level="question"), EAGER[list(PHRASES)])
    assert scores.xs("wish", level="question")["price"].notna().all()
    suggest_wave(sampled, encoder=encoder, replace_imported=True)
    assert read_imported(coded).made_by == {}


def test_each_question_keeps_its_own_import_through_changes_to_the_codebook(study):
    suggest_wave(study, machine_codes=pd.DataFrame({"id": IDS, "staff": [1, 0, 0], "parking": [0, 1, 0]}), made_by="=M")
    rename_code(study, "parking", "cars")
    suggest_wave(study, machine_codes=pd.DataFrame({"id": IDS, "parking": [0, 0, 1]}), question="wish")
    merge_codes(study, ["staff", "cars"], "visit")
    imported = read_imported(open_coding(study))
    assert imported.made_by == {"why": "=M", "wish": "the DataFrame"}
    assert imported.scores["visit"].dropna().tolist() == [1, 1, 0, 0, 0, 1]


def test_forgetting_erases_her_codes_and_importing_again_does_not_bring_them_back(study):
    file = study / "waves" / "spring" / "suggestions.csv"
    suggest_wave(study, machine_codes=EAGER)
    # Earlier releases take a column that begins so for their own suggester's.
    assert B in file.read_text() and "score of" not in file.read_text()
    forget(study, load_wave(study).respondents[1])
    assert B not in file.read_text()
    suggest_wave(study, machine_codes=EAGER)
    assert B not in file.read_text() and C in file.read_text()


def test_the_terminal_names_the_maker_of_the_codes_that_its_shares_rest_on(sampled, altruism):
    assert themes(sampled).imported.empty
    suggest_wave(sampled, machine_codes=EAGER, made_by="Model 3")
    assert "imported from Model 3" in " ".join(altruism("survey", "themes", sampled).out.split())


def test_the_report_says_who_made_the_codes_and_how_good_they_are(sampled, tmp_path):
    quality = suggest_wave(sampled, machine_codes=EAGER, made_by="Model 3").quality
    write_report(sampled, tmp_path / "report", "md")
    text = (tmp_path / "report" / "report.md").read_text(encoding="utf-8")
    assert "model-labelled codes that were imported from Model 3 for “Why do you shop here?”" in text
    for row in quality.itertuples():
        assert re.search(
            rf"{row.code.title()} *\| *100 *\| *{row.with_code} *\| *{row.precision:.1%} *\| *100.0%", text
        )
