import itertools

import matplotlib
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from altruism.data.document import CORRELATION, PERCENT, Bars, Curve, Curves, Dots, Figure, Heatmap, Stacks, Timeline
from altruism.reports.render.canvas import PAGE, PHONE
from altruism.reports.render.pictures import draw, style

NAMES = [f"{n}: history, historical fiction, biography and other long accounts of the past" for n in range(30)]
YEARS = [str(year) for year in range(2020, 2028)]
CROWDED = Bars(
    NAMES, {name: [0.01 * n - 0.1 for n in range(30)] for name in NAMES[:3]}, "Group", "Change", PERCENT, title=NAMES[0]
)


@pytest.fixture(params=[PAGE, PHONE], ids=["page", "phone"])
def canvas(request):
    return request.param


def assert_legible(figure, canvas):
    with matplotlib.rc_context(style()):
        drawn = draw(figure, canvas)
        FigureCanvasAgg(drawn).draw()
        labels = [*drawn.texts, *(text for legend in drawn.legends for text in legend.texts)]
        for axes in drawn.axes:
            labels += [axes._left_title, axes.xaxis.label, axes.yaxis.label, *axes.texts]
            labels += [tick.label1 for axis in (axes.xaxis, axes.yaxis) for tick in axis._update_ticks()]
        boxes = [
            (text.get_text(), text.get_window_extent()) for text in labels if text.get_text() and text.get_visible()
        ]
    assert [
        text for text, box in boxes if not all(drawn.bbox.padded(1).contains(*corner) for corner in box.corners())
    ] == []
    assert [
        (a, b) for (a, one), (b, other) in itertools.combinations(boxes, 2) if one.padded(-0.5).overlaps(other)
    ] == []


def test_no_label_of_the_sample_is_clipped_or_overlaps(sample_report, canvas):
    for figure in sample_report[1].figures:
        assert_legible(figure, canvas)


@pytest.mark.parametrize("panels", [1, 2, 3])
def test_nor_with_thirty_long_names(panels, canvas):
    assert_legible(Figure("f", "", "", (CROWDED,) * panels, stamp="Generated sample data."), canvas)


@pytest.mark.parametrize(
    "chart",
    [
        Stacks(NAMES[:4], dict.fromkeys(NAMES[:5], (0.2,) * 4), "Question", "Share"),
        Dots(NAMES[:2], [1, 2], [0.5, 1], [2, 4], "Group", "Mean", shapes={NAMES[0]: [0, 1, 1, 2, 3]}),
        Timeline([f"2025-{n}" for n in range(40)], [Curve("Yes", range(40), range(40))], "Wave", "Share"),
        Bars(NAMES[:2], {"Ratings": [-900_000, 2_400_000]}, "Group", NAMES[0]),
        Heatmap([[-0.123] * 8] * 8, YEARS, YEARS, "From", "To", "Change", PERCENT),
        Heatmap([[-0.12] * 7] * 7, NAMES[:7], NAMES[6::-1], "", "", "r", CORRELATION),
    ],
)
def test_statistical_charts_are_legible(chart, canvas):
    assert_legible(Figure("key", "", "", (chart,)), canvas)


def test_crowded_sizes_get_a_log_axis_with_round_ticks():
    chart = Curves([Curve("Reach", [0, 0.001, 0.01, 0.1], [0, 1, 2, 3])], "Size", "Reach", PERCENT)
    (axes,) = draw(Figure("key", "", "", (chart,))).axes
    assert axes.get_xscale() == "symlog" and {"0.1%", "1%", "10%"} <= {
        tick.get_text() for tick in axes.get_xticklabels()
    }
