import dense_exposure as dense
import pandas as pd
import pytest

from altruism.data.errors import InputError
from altruism.experiment.exposure import ExposureSettings, run_exposure
from altruism.reports.composing import compose
from altruism.reports.render.markdown import render_markdown
from altruism.reports.sections.exposure import survey_shares
from altruism.survey import analyse

EXPOSURE = """
[exposure]
to = "lists/target.txt"
learners = ["popular", "ease"]
set = { ease.penalty = 20 }
top = 3
draws = 4
"""


@pytest.fixture(scope="module")
def survey():
    return analyse()


def declare(folder, more="", survey=True, fractions=(0.6, 0.01)):
    file = folder / "study.toml"
    start = file.read_text() if survey else "format = 1\n[report]\n[ratings]\n"
    more = f"fractions = {list(fractions)}\n{more}"
    file.write_text(start.replace("[report]", '[report]\nsections = ["findings", "exposure"]') + EXPOSURE + more)
    pd.DataFrame(dense.tastes(120, 70)).add_prefix("book").rename_axis("user").to_csv(folder / "ratings.csv")
    (folder / "lists").mkdir()
    (folder / "lists/target.txt").write_text("book3\nbook11\nbook20\nbook68\n")
    return folder


def test_the_report_draws_each_learner_with_its_nulls_and_the_surveys_shares(sample_study, survey):
    study = declare(sample_study, 'clicks = 2\nengage_question = "own_interact"\navoid_question = "others_avoid"')
    shares = survey.shares.query("answer == 'Yes'").set_index("question")["share"]
    questions = {"add": "own_interact", "avoid": "others_avoid"}
    document, effects = compose(study), run_exposure(study, also_at=shares[list(questions.values())]).effects
    for figure, (action, question) in zip(document.figures, questions.items(), strict=True):
        reach = effects.query("measure == 'reach' and group == 'all' and learner == 'ease'").sort_values("fraction")
        reach = reach[(reach["action"] == action) & (reach["recruit"] == "random")]
        popular, ease = figure.panels
        columns = ("after", "before", "control", "retrained")
        assert [list(curve.y) for curve in ease.curves] == [
            pytest.approx((reach[column] - reach["before"]).tolist()) for column in columns
        ]
        assert list(ease.curves[0].band[1]) == reach["high_adjusted"].tolist()
        assert popular.markers[0].x == shares[question] and "generated" in figure.stamp
    text = render_markdown(document).decode()
    assert "adding target.txt, its reach among non-members rises" in text and "EASE (penalty 20)" in text
    assert "survey's shares on the curves of reach are generated" in document.notice
    assert f"With {shares['others_avoid']:.1%} of users avoiding" in text
    assert "lists/" not in text and "not shown here" not in text


def test_without_named_questions_the_headline_share_is_marked_as_such(survey):
    shares = survey_shares(ExposureSettings(to="x"), survey, "")
    assert {(each.name, each.share) for each in shares.values()} == {("headline share", survey.headline["share"])}


def test_the_finding_names_a_size_that_works_where_the_first_does_not(tmp_path):
    study = declare(tmp_path, 'actions = "add"', survey=False, fractions=[0, 0.6])
    assert "the smallest with an effect on reach is 60.0% under Popular (rises)" in str(
        compose(study).parts[1].findings[0]
    )


def test_the_finding_names_a_loss_of_welfare_at_another_size(tmp_path):
    study = declare(tmp_path, 'actions = "add"', survey=False, fractions=[0, 0.6])
    assert "all non-members' recall, it is 60.0% under Popular (falls)" in str(compose(study).parts[1].findings[0])


def test_the_finding_names_the_rival_and_what_happens_without_it(tmp_path):
    study = declare(tmp_path, 'actions = "avoid"\nrival = { fraction = 0.5 }', survey=False, fractions=[0.01])
    finding = str(compose(study).parts[1].findings[0])
    assert "while a rival collective adds it, its reach among non-members rises" in finding
    assert "% without the rival" in finding


def test_a_study_of_exposure_alone_gets_reach_welfare_and_a_planned_collective(tmp_path):
    study = declare(tmp_path, 'actions = "add"\nclicks = 12', survey=False, fractions=[0.6])
    (study / "study.toml").write_text((study / "study.toml").read_text().replace("sections = ", "# sections = "))
    document = compose(study)
    assert [part.key for part in document.parts] == ["findings", "exposure"]
    naive, planned = map(str, document.parts[1].findings)
    assert "its reach among non-members rises" in naive and "the fans' recall of the target rises" in naive
    assert planned.startswith("With 12 planned clicks") and "an AUC of" in planned


def test_a_collective_that_does_nothing_has_no_detectable_effect(tmp_path):
    study = declare(tmp_path, 'actions = "avoid"\nholdout = 0\nrival = { fraction = 0 }', survey=False, fractions=[0])
    document = compose(study)
    assert "no detectable effect on its reach under any learner" in str(document.parts[1].findings[0])
    assert "It adds target.txt where the first avoids" in render_markdown(document).decode()
    assert not document.notice and not document.figures[0].panels[0].markers


@pytest.mark.parametrize(
    ("more", "survey", "message"),
    [
        ('avoid_question = "others_avoyd"', True, "exposure: unknown tabulated question .* 'others_avoid'"),
        ('avoid_question = "others_avoid"\nanswer = "Si"', True, "unknown answer 'Si'"),
        ('avoid_question = "others_avoid"', False, "no survey"),
        ('actions = "boost"', False, "study.toml, exposure: unknown action"),
    ],
)
def test_a_wrong_setting_is_named(sample_study, more, survey, message):
    with pytest.raises(InputError, match=message):
        compose(declare(sample_study, more, survey))
