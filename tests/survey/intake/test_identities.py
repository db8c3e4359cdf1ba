"""A response is known again in a later download, and nobody counts twice."""

import datetime

import pytest
from surveys import write_table

from altruism.data.errors import InputError
from altruism.survey import add_wave, init_study, load_wave, load_waves

TICKS = [["Tea"], ["Tea", "Milk"], ["Milk"]]


def forms(path, size, day=4, spelling="%Y/%m/%d %I:%M:%S %p", hours=0, joiner=";", order=1, ids=False, timed=True):
    """The first `size` responses to one form, as different downloads give them."""
    times = [datetime.datetime(2026, 3, day, 10, n, 7) + datetime.timedelta(hours=hours) for n in range(size)]
    columns = {
        **({"id": range(1, size + 1)} if ids else {}),
        **({"Timestamp": [time.strftime(spelling) for time in times]} if timed else {}),
        "helped": [["Yes", "No"][n % 2] for n in range(size)],
        "drinks": [joiner.join(TICKS[n % 3]) for n in range(size)],
    }
    return write_table(path, dict(list(columns.items())[::order]))


LATER = [
    {},
    {"order": -1},
    {"spelling": "%d/%m/%Y %H:%M"},
    {"spelling": "%m/%d/%y %H:%M:%S"},
    {"spelling": "%d.%m.%Y %H:%M", "joiner": ", "},
    {"hours": -7},
    {"ids": True},
    {"timed": False},
]


@pytest.fixture
def study(tmp_path):
    return init_study(tmp_path / "s", forms(tmp_path / "first.csv", 12)).folder


@pytest.mark.parametrize("saved", LATER, ids=str)
def test_a_later_download_updates_its_wave_and_keeps_the_pseudonyms(study, tmp_path, saved):
    before = load_wave(study).answers.index.tolist()
    assert add_wave(study, forms(tmp_path / "later.csv", 20, **saved)).outcome == "updated"
    add_wave(study, forms(tmp_path / "latest.csv", 25))
    after = load_wave(study).answers.index
    assert (after[:12].tolist(), after.nunique()) == (before, 25)


@pytest.mark.parametrize("saved", LATER, ids=str)
def test_a_cumulative_download_as_a_new_wave_has_only_the_new_responses(study, tmp_path, saved):
    assert len(add_wave(study, forms(tmp_path / "later.csv", 20, **saved), wave="two").wave.answers) == 8


@pytest.mark.parametrize("ids", [False, True])
def test_other_people_who_gave_the_same_answers_are_a_new_wave(tmp_path, ids):
    study = init_study(tmp_path / "s", forms(tmp_path / "first.csv", 12, ids=ids))
    add_wave(study, forms(tmp_path / "later.csv", 12, day=20, ids=ids))
    assert [len(wave.answers) for wave in load_waves(study.folder)] == [12, 12]


def test_without_ids_or_times_the_same_few_answers_prove_nothing(tmp_path):
    study = init_study(tmp_path / "s", write_table(tmp_path / "a.csv", {"q": ["Yes", "No"] * 3}))
    later = write_table(tmp_path / "b.csv", {"q": ["No"] * 5 + ["Yes"] * 5})
    with pytest.raises(InputError, match=r"no ids or times.*--wave"):
        add_wave(study, later)
    assert len(add_wave(study, later, wave="two").wave.answers) == 10


def test_a_wave_without_a_record_keeps_the_id_column_behind_its_pseudonyms(tmp_path):
    write_table(tmp_path / "e.csv", {"Response": ["I like it", "Too slow"], "q": ["Yes", "No"]})
    (tmp_path / "study.toml").write_text('format = 1\n[[survey.wave]]\nname = "1"\nexport = "e.csv"\nkey = "k"')
    assert load_wave(tmp_path).response_ids.tolist() == ["I like it", "Too slow"]
