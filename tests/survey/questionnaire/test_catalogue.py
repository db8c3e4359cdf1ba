"""Whatever is known of a standard scale, its answers get the scale's own scores or none."""

import json
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from surveys import scores_in, write_questions

from altruism.survey import init_study
from altruism.survey.questionnaire.catalogue import CATALOGUE_FILE, is_aside
from altruism.survey.questionnaire.standard_scales import listed_scale, standard_scale

CATALOGUE = tomllib.loads(CATALOGUE_FILE.read_text(encoding="utf-8"))
SCALES = [(language, name) for language, entries in CATALOGUE.items() for name in entries["scales"]]


def spelt(language, name, pick=lambda options: options[0]):
    """One way to word a scale. Opposites are made with a negation, as the listed ones occur in other scales too."""
    entries = CATALOGUE[language]
    slots = {"topic": "zorpy", "high": "zorpy", "low": f"{pick(entries['negations'])}zorpy"}
    has_topic = any("{low}" in point for point in entries["scales"][name])
    middle = "|".join(words for words in "|".join(entries["middle"]).split("|") if has_topic or "{" not in words)
    points = (point.replace("{middle}", middle) for point in entries["scales"][name])
    return [pick(point.split("|")).format(**slots) for point in points]


@st.composite
def samples(draw):
    """A scale's points, and the counts of those that are left when nobody chose some at either end."""
    points = spelt(*draw(st.sampled_from(SCALES)), lambda options: draw(st.sampled_from(options)))
    first = draw(st.integers(0, len(points) - 1))
    chosen = points[first : draw(st.integers(first + 1, len(points)))]
    return points, {point: draw(st.integers(1, 40)) for point in draw(st.permutations(chosen))}


def true_scores(points):
    return {point: place for place, point in enumerate(points, 1)}.items()


@pytest.mark.parametrize(("language", "name"), SCALES)
def test_each_scale_is_known_when_its_source_lists_it(language, name):
    points = spelt(language, name)
    assert list(listed_scale(points[::-1]).places) == points and not any(map(is_aside, points))


@settings(max_examples=500)
@given(samples())
def test_points_left_out_at_either_end_move_no_score(sample):
    points, counts = sample
    fit = standard_scale(counts)
    assert fit is None or (fit.places.items() <= true_scores(points) and fit.size in (0, len(points)))


@settings(max_examples=8)
@given(st.lists(samples(), min_size=15, max_size=15), st.randoms(), st.booleans())
def test_neither_the_order_of_rows_nor_the_definition_moves_a_score(tmp_path_factory, drawn, random, falls):
    folder = tmp_path_factory.mktemp("catalogue")
    columns = [[point for point, count in counts.items() for _ in range(count)] for _, counts in drawn]
    lists = [points[::-1] if falls else points for points, _ in drawn]
    export, qsf = write_questions(folder / "e.csv", columns, lists)
    shuffled, _ = write_questions(folder / "s.csv", [random.sample(column, len(column)) for column in columns])
    plain, mixed, defined = (
        scores_in(init_study(folder / name, file, definition=definition))
        for name, file, definition in [("a", export, None), ("b", shuffled, None), ("c", export, qsf)]
    )
    assert plain == mixed
    for number, (points, _) in enumerate(drawn, 1):
        assert all(found[f"Q{number}"].items() <= true_scores(points) for found in (plain, defined))


@pytest.mark.parametrize("form", ["all", "gap", "qsf"])
def test_no_real_answer_list_gets_a_wrong_score(shared, tmp_path, form):
    lines = (shared / "data/lists/answer_lists.jsonl").read_text(encoding="utf-8").splitlines()
    entries, columns = list(map(json.loads, lines)), []
    for entry in entries:
        answers = entry["points"] + entry["aside"] or entry["shown"]
        columns.append(answers[form == "gap" and len(entry["points"]) > 3 :] * 30)
    export, qsf = write_questions(tmp_path / "e.csv", columns, [entry["shown"] for entry in entries])
    found = scores_in(init_study(tmp_path / "s", export, definition=qsf if form == "qsf" else None, consent={}))
    scored = [(entry, scores) for n, entry in enumerate(entries, 1) if (scores := found.get(f"Q{n}"))]
    assert len(scored) > 30
    for entry, scores in scored:
        orders = [entry["points"], *[entry["points"][::-1]] * entry["either_way"]]
        are_in_labels = all(point in entry["points"] and f"{score:g}" in point for point, score in scores.items())
        assert are_in_labels or any(scores.items() <= true_scores(order) for order in orders), entry["shown"]
