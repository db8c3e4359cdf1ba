"""Stored marks name responses by these ids. No expectation here may ever change."""

import hashlib

import pytest
from surveys import write_table

from altruism.survey import init_study, load_wave

TIMES = ["2025-06-02 10:00:01", "2025-06-02 10:07:09"]


def digest(*cells):
    return hashlib.sha256("\0".join(cells).encode()).hexdigest()[:16]


@pytest.mark.parametrize(
    ("heading", "is_hashed"), [("Timestamp", False), ("StartDate", False), ("Marca temporal", True), ("when", True)]
)
def test_what_the_platforms_know_changes_no_id(tmp_path, heading, is_hashed):
    export = write_table(tmp_path / "e.csv", {heading: TIMES, "tea": ["Yes", "No"], "milk": ["", "Oat"]})
    ids = load_wave(init_study(tmp_path / "study", export)).response_ids.tolist()
    first, second = ([time] * is_hashed for time in TIMES)
    assert ids == [digest(*first, "Yes"), digest(*second, "No", "Oat")]
