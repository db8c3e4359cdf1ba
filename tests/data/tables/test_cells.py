import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from altruism.data.errors import InputError
from altruism.data.tables import parse_numbers, read_table

CELLS = read_table(pd.DataFrame({"id": ["a", "b", " b", "c"], "x": ["é", "e\u0301 ", "", "z"]}))


def test_spellings_that_tidy_to_the_same_text_are_one_value():
    values, codes = CELLS.distinct("x")
    assert sorted(values) == ["", "z", "é"]
    assert [values[code] for code in codes] == ["é", "é", "", "z"]


def test_taken_rows_keep_their_numbers_and_only_their_values():
    taken = CELLS.take(np.array([3, 0]))
    assert taken.series("x").to_dict() == {4: "z", 1: "é"}
    assert sorted(taken.distinct("x")[0]) == ["z", "é"]
    assert CELLS.take([]).frame().shape == (0, 2)


def test_blanks_and_repeats_are_named_with_their_rows():
    with pytest.raises(InputError, match="row 3, column 'x': is blank"):
        CELLS.require_filled("x")
    with pytest.raises(InputError, match="row 3, column 'id': 'b' repeats row 2"):
        CELLS.require_unique("id")


@given(st.lists(st.floats(-1e15, 1e15)), st.sampled_from(["{!r}", "{:+e}", "{:,.2f}"]), st.booleans())
def test_numbers_are_read_as_python_reads_them(numbers, form, with_commas):
    texts = [form.format(number) for number in [*numbers, 0.25]]
    spelt = [text.translate(str.maketrans(".,", ",.")) for text in texts] if with_commas else texts
    assert parse_numbers(spelt, ";", str).tolist() == [float(text.replace(",", "")) for text in texts]


@pytest.mark.parametrize("text", ["+", ".", "e5", "1e", "1e999", "nan", "1_000", "1-2"])
def test_what_only_resembles_a_number_is_refused(text):
    with pytest.raises(InputError, match=r"^1: .* is not a number"):
        parse_numbers(["1", text], ",", str)
