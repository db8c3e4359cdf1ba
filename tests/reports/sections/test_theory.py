from altruism.data.document import Figure, Number, Paragraph, Table
from altruism.data.document.blocks import walk
from altruism.reports.sections.theory import theory_part

PART = theory_part()
BLOCKS = list(walk(PART.blocks))


def test_the_prose_quotes_example_d1_under_names_with_one_value_each():
    paragraphs = [*PART.findings, *(block for block in BLOCKS if isinstance(block, Paragraph))]
    quoted = {(each.name, str(each)) for text in paragraphs for each in text.inlines if isinstance(each, Number)}
    expected = {
        "algorithm_eta": "0.886",
        "exact_low": "0.348",
        "gain": "5.0%",
        "welfare_after": "210",
        "declined": "62",
        "proved": "46",
        "certified": "1",
    }
    assert len(quoted) == len(dict(quoted))
    assert expected.items() <= quoted


def test_the_tables_give_the_learners_utilities_and_the_planner_beside_algorithm_1():
    utilities, planner = ([list(map(str, row[1:])) for row in each.rows] for each in BLOCKS if isinstance(each, Table))
    assert utilities == [["2", "0", "200.0", "220.0"], ["3", "10", "210.0", "308.6"]]
    assert planner == [["0.772 to 1.000", "18", "17.8", "210"], ["0.348 to 1.000", "6", "5.6", "210"]]


def test_figure_2_has_sigma_upwards_and_size_across():
    (figure,) = (block for block in BLOCKS if isinstance(block, Figure))
    (chart,) = figure.panels
    row = chart.values[chart.y.index("10")]
    shown = [chart.levels[row[chart.x.index(size)]] for size in ("50", "100", "150")]
    assert shown == ["Declined", "Proved", "Unproved"]
