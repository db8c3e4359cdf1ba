import dataclasses
import re
import shutil

import numpy as np
import pandas as pd
import pytest

from altruism.data.document import Bullets, Figure, Marker, Paragraph, Table, walk
from altruism.experiment import run_experiment
from altruism.reports.sections.experiment import experiment_part, size_chart
from altruism.reports.sections.joint import joint_part
from altruism.survey import analyse

NICHE = pd.DataFrame(np.repeat(np.eye(3, 4), [100, 10, 5], axis=0), columns=["pop", "jazz", "folk", "polka"])


def part_of(folder, ratings, settings):
    ratings.to_csv(folder / "ratings.csv", index=ratings.columns[0] != "user", index_label="user")
    (folder / "study.toml").write_text(f"format = 1\n[experiment]\ndraws = 2\n{settings}")
    return experiment_part(run_experiment(folder))


def text_of(part):
    blocks = [*part.findings, *walk(part.blocks)]
    pieces = [block for block in blocks if isinstance(block, Paragraph)]
    pieces += [item for block in blocks if isinstance(block, Bullets) for item in block.items]
    pieces += [block.note for block in blocks if isinstance(block, Table | Figure)]
    text = " ".join(map(str, pieces))
    assert not re.search(r"\b(nan|inf|None)\b|–", text)
    return text


def exhibits(part):
    return {block.label: block for block in walk(part.blocks) if isinstance(block, Table | Figure) and block.number}


def test_the_sample_has_the_papers_tables_and_figures_and_is_labelled_as_generated():
    experiment = run_experiment()
    part = experiment_part(experiment)
    assert set(exhibits(part)) == {"Table 1", "Table 2", "Table 6", "Table 7", "Figure 1", "Figure 3"}
    assert part.generated and f"rises by about {experiment.headline['gain_percent'].mean():.1f}%" in text_of(part)
    markers = size_chart(experiment, [Marker("Survey", 0.3)]).markers
    assert [marker.x for marker in markers] == [experiment.tipping_point, 0.3]


@pytest.mark.parametrize(
    ("settings", "phrases"),
    [
        (
            'to = "jazz"',
            [
                "welfare rises by 10.0%",
                "too small to draw a conclusion from",
                "no welfare before",
                "comes from the added dimension",
            ],
        ),
        ('to = "jazz"\nstrength = 2', ["welfare falls by", "The fans of pop lose most"]),
        (
            'to = "jazz"\nstrength = 0',
            ["does not change", "rank never rises", "An empty window", "No share of the fans of pop"],
        ),
        ('to = "polka"\neta = 0.5', ["The target itself has no fans", "a rating of 0.5"]),
        ('to = "jazz"\nfractions = 0', ["When none of the fans of pop uprate"]),
        ('to = "jazz"\nrank = 3', ["keeps 3 dimensions"]),
    ],
)
def test_the_words_follow_the_results(tmp_path, settings, phrases):
    text = text_of(part_of(tmp_path, NICHE, settings))
    assert [phrase for phrase in phrases if phrase not in text] == []


def test_two_items_leave_no_control_and_one_user_no_second_dimension(tmp_path):
    text = text_of(part_of(tmp_path, pd.DataFrame({"pop": [2], "jazz": [1]}), ""))
    assert "too few other items for a control" in text and "ratings of 1 user for" in text


def test_thirty_groups_are_all_shown(tmp_path):
    ratings = pd.DataFrame(np.random.default_rng(0).poisson(3, (900, 30))).add_prefix("genre ")
    assert len(exhibits(part_of(tmp_path, ratings, ""))["Figure 1"].panels[0].categories) == 30


def test_thousands_of_items_are_cut_short_with_nobody_lost(tmp_path):
    random = np.random.default_rng(0)
    events = pd.DataFrame({"user": random.integers(300, size=6000), "item": (3000 ** random.random(6000)).astype(int)})
    part = part_of(tmp_path, events.drop_duplicates().assign(rating=1), "map_fractions = 1\nfrom = 1\nto = 9")
    popularity = exhibits(part)["Table 6"]
    assert len(popularity.rows) == 31 and sum(cell.value for cell in popularity.columns[1].cells) == 300
    assert "Leading singular values" in exhibits(part)["Figure 3"].caption and text_of(part)


@pytest.fixture(scope="module")
def niche(tmp_path_factory):
    part_of(folder := tmp_path_factory.mktemp("niche"), NICHE, 'to = "jazz"')
    return run_experiment(folder)


def text_with(experiment, **columns):
    """The report's words, with some columns of the experiment's frames replaced."""
    frames = {name: getattr(experiment, name).assign(**changes) for name, changes in columns.items()}
    return text_of(experiment_part(dataclasses.replace(experiment, **frames)))


@pytest.mark.parametrize("seed", range(10))
def test_no_sentence_rests_on_noise(niche, seed):
    def noise(frame):
        return np.random.default_rng(seed).uniform(-0.04, 0.04, len(frame))

    text = text_with(
        niche,
        headline={"gain_percent": lambda frame: 100 * (noise(frame) - noise(frame).mean()) + 0.01},
        summary={"gain_percent": noise},
        curve={"gain_percent": lambda frame: 20 + 25 * noise(frame)},
        effort_map={"gain_percent": lambda frame: 10 * noise(frame), "gain_error": 0.5},
        alpha_steps={"gain_percent": lambda frame: np.append(noise(frame)[1:], 23.4)},
        by_group={"gain_percent": lambda frame: np.where(frame["users"] < 30, 204.8, noise(frame))},
    )
    claims = ["welfare rises by", "in every scenario", "does better", "lowers welfare", "harms", "204.8", " most."]
    assert [claim for claim in claims if claim in text] == []
    assert "no change that can be told from chance" in text and "comes from the added dimension" not in text


@pytest.mark.parametrize(
    ("columns", "phrase"),
    [
        ({"curve": {"gain_percent": lambda frame: 20 - 15 * frame["fraction"]}}, "A smaller collective does better"),
        ({"effort_map": {"gain_percent": -2.0}}, "clearly lowers welfare in 20 of the 20 cells"),
        ({"alpha_steps": {"gain_percent": lambda frame: np.linspace(-3, 5, len(frame))}}, "harms under another"),
        ({"headline": {"target_shown_after": 0}}, "The target itself is shown to nobody."),
        ({"headline": {"target_shown_after": 9, "members_shown_after": 9}}, "nobody outside the collective."),
        ({"headline": {"control_gain_percent": 9.5}}, "does much the same, or better, with +9.5%"),
        ({"headline": {"control_gain_percent": 2.0}}, "A random other target gives +2.0%"),
        ({"tipping": {"steady": False}}, "The draws ran out"),
    ],
)
def test_what_clearly_is_so_is_said(niche, columns, phrase):
    assert phrase in text_with(niche, **columns)


def test_tables_1_and_2_say_how_favourable_their_alpha_is(tmp_path, niche):
    own = part_of(tmp_path, NICHE, f"alpha = {1.1 * 10**0.5}")
    for table in ("Table 1", "Table 2"):
        assert "is the most favourable one" in str(exhibits(experiment_part(niche))[table].note)
        assert "10% above the most favourable one" in str(exhibits(own)[table].note)


def test_what_was_passed_over_in_the_file_is_stated(tmp_path):
    assert "column 'notes' holds no numbers" in text_of(part_of(tmp_path, NICHE.assign(notes="see above"), ""))


def test_figures_show_titles_and_never_bare_ids(tmp_path):
    (tmp_path / "titles.csv").write_text("book_id,title\n1,Emma\n2,Ulysses\n")
    part = part_of(tmp_path, NICHE.set_axis([1, 2, 3, 4], axis=1), 'labels = "titles.csv"\nfrom = "1"\nto = "2"')
    bars = exhibits(part)["Figure 1"].panels[0]
    assert (bars.categories, list(bars.series)) == (["Emma (100)", "Ulysses (10)", "item 3 (5)"], ["Target: Ulysses"])


@pytest.mark.parametrize(
    ("name", "verdicts"),
    [
        ("goodbooks", ["shown to nobody", "added dimension", "target gives", "nobody is shown", "passes the"]),
        ("movielens", ["shown to nobody", "added dimension", "much the same", "nobody is shown", "falls short"]),
    ],
)
def test_the_findings_on_real_ratings_hold_over_five_seeds(shared, tmp_path, name, verdicts):
    shutil.copy(shared / f"data/ratings/{name}_matrix.csv", tmp_path / "ratings.csv")
    wordings, points, survey = set(), [], analyse()
    for seed in range(5):
        (tmp_path / "study.toml").write_text(f"format = 1\nseed = {seed}\n[experiment]\ndraws = 1\nmap_fractions = 1")
        experiment = run_experiment(tmp_path)
        findings = (*experiment_part(experiment).findings, *joint_part(experiment, survey).findings)
        wordings.add(re.sub(r"\d[\d.,]*", "#", " ".join(map(str, findings))))
        points.append(experiment.tipping["fraction"].fillna(0))
    (wording,) = wordings
    assert [verdict for verdict in verdicts if verdict not in wording] == []
    assert np.ptp(points, axis=0).max() <= 0.02 + 1e-9
