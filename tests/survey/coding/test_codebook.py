import pandas as pd
import pytest

from altruism.data.errors import InputError
from altruism.survey import Code, read_codebook


def test_a_study_without_a_codebook_has_no_codes(study):
    (study / "codebook.csv").unlink()
    assert read_codebook(study).names == []


def test_a_codebook_saved_by_a_european_excel_reads_the_same(tmp_path):
    path = tmp_path / "codebook.csv"
    path.write_bytes("My codes;;\r\n\r\nCODE;Label;Questions\r\ncafe;Café, thé;why | wish\r\nNA;;\r\n".encode("cp1252"))
    assert read_codebook(path).codes == (Code("cafe", "Café, thé", "", ("why", "wish")), Code("NA", "NA"))


def test_punctuation_tells_codes_apart_but_word_breaks_do_not():
    codebook = read_codebook(pd.DataFrame({"code": ["1.1", "11", "price+", "price-", "wait_time"]}))
    assert [codebook.find(name).name for name in ("11", "Price-", "Wait-time")] == ["11", "price-", "wait_time"]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"code": ["a", "a"]}, "repeats row"),
        ({"code": ["wait_time", "Wait time"]}, "taken by 'wait_time'"),
        ({"code": ["a", "b"], "formerly": ["", "a"]}, "taken by 'a'"),
        ({"code": ["a|b"]}, "cannot name a code"),
        ({"code": ["a", ""], "label": ["A", "B"]}, "is blank"),
    ],
)
def test_names_that_could_be_confused_are_refused(columns, message):
    with pytest.raises(InputError, match=message):
        read_codebook(pd.DataFrame(columns))
