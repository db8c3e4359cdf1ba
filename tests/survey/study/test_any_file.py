import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from surveys import pid, write_rows

from altruism.data.errors import InputError
from altruism.reports.composing import compose
from altruism.survey import init_study, respondent_data

NAMES = st.sampled_from(
    [
        *(
            "StartDate",
            "EndDate",
            "Status",
            "Finished",
            "ResponseId",
            "RespondentID",
            "Duration (in seconds)",
            "V1",
            "id",
        ),
        *(
            "Q1",
            "Q1_1",
            "Q1_2",
            "Q1_TEXT",
            "F_DO",
            "F_DO_a",
            "F_DO_b",
            "A - b",
            "A - c",
            "PROLIFIC_PID",
            "wave",
            "?",
            "",
        ),
    ]
)
CELLS = st.sampled_from(
    [
        *(
            "",
            "",
            "0",
            "1",
            "1",
            "2",
            "-99",
            "1,2",
            "1.5",
            "Yes",
            "yes",
            "a,b",
            "a; b",
            ",",
            "b",
            "True",
            "Response",
            pid(1),
        ),
        *(
            "2025-01-02 03:04:05",
            "1/2/2025",
            "45000",
            "a@b.org",
            '{"ImportId":"QID1"}',
            '{"ImportId":"QID1","choiceId":"1"}',
        ),
    ]
)
EXPORTS = st.lists(NAMES, min_size=1, max_size=5).flatmap(
    lambda names: st.lists(st.lists(CELLS, min_size=len(names), max_size=len(names)), max_size=5).map(
        lambda rows: [names, *rows]
    )
)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=25)
@given(EXPORTS)
def test_any_export_gives_a_study_that_accounts_for_its_rows_or_a_clear_error(tmp_path_factory, rows):
    folder = tmp_path_factory.mktemp("any")
    with contextlib.suppress(InputError):
        study = init_study(folder / "study", write_rows(folder / "export.csv", rows))
        values = compose(study).values
        assert values["survey.respondents"].value + values["survey.excluded"].value <= len(rows) - 1
        assert len(respondent_data(study).data) == values["survey.respondents"].value
