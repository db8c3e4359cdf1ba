import pandas as pd
import pytest

from altruism.data.tables.times import parse_times


@pytest.mark.parametrize(
    "spelt",
    ["2025-05-17 14:30:00", "5/17/2025 14:30", "17/05/2025 14:30", "17.05.2025 14:30", "2025/05/17 2:30:00 PM MST",
     "2025-05-17T14:30:00.000Z", "17 May 2025 14:30", "45794.6041667", "5/17/25 2:30 PM", "2025-05-17 14:30:00+02:00",
     "2025/05/17 2:30:00 p.\u202fm. EEST", "17/5/2025 2:30 p.m."],
)  # fmt: skip
def test_times_are_read_however_a_spreadsheet_spells_them(spelt):
    assert parse_times(pd.Series([spelt, ""]))[0] == pd.Timestamp("2025-05-17 14:30")


def test_a_code_is_no_date():
    assert parse_times(pd.Series(["-99"])) is None


def test_day_and_month_are_never_guessed():
    assert parse_times(pd.Series(["05/07/2025 10:00"])) is None
    assert parse_times(pd.Series(["05/07/2025 10:00", "05/13/2025 10:00"]))[0].month == 5
    assert parse_times(pd.Series(["05/07/2025 10:00", "13/07/2025 10:00"]))[0].month == 7
