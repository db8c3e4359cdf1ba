"""What the scenarios do to welfare as a whole: Tables 1 and 2."""

import pandas as pd

from ....data.document import (
    COUNT,
    PERCENT,
    SIGNED_PERCENT,
    Paragraph,
    Reference,
    Section,
    Table,
    numbers,
    percent,
    prose,
    ranges,
)
from ....experiment import Experiment
from .effects import effects_blocks
from .evidence import greatest_gains, least_gains
from .wording import amounts, gain, gain_range, gains, own_alpha, scenario_columns


def results_section(experiment: Experiment) -> Section:
    summary, alpha = experiment.summary, own_alpha(experiment)
    opening = _gain_text(summary) + _window_text(summary)
    blocks = [opening, _gain_table(summary, alpha), _window_table(summary, alpha), _cause_text(summary)]
    return Section("Results", [*blocks, *effects_blocks(experiment)])


def _gain_text(summary: pd.DataFrame) -> Paragraph:
    percents, table = summary["gain_percent"], Reference("welfare_gain")
    if not percents.any():
        return prose("Uprating leaves welfare as it was ({table}).", table=table)
    if len(summary) == 1:
        return prose("Welfare changes by {only_gain} ({table}).", only_gain=gain(percents.iloc[0]), table=table)
    rose, fell = (least_gains(summary) > 0).sum(), (greatest_gains(summary) < 0).sum()
    if len(summary) in (rose, fell):
        moved = prose("{moves} in every scenario", moves="rises" if rose else "falls")
    else:
        ways = [way for way, count in (("rises in {scenarios_up}", rose), ("falls in {scenarios_down}", fell)) if count]
        moved = prose(
            "clearly " + (" and ".join(ways) or "changes in none") + " of the {scenario_count} scenarios",
            scenarios_up=COUNT(rose),
            scenarios_down=COUNT(fell),
            scenario_count=COUNT(len(summary)),
        )
    return prose(
        "Mean welfare {moved}, with gains {range} ({table}).",
        moved=moved,
        range=gain_range(percents, "gain"),
        table=table,
    )


def _window_text(summary: pd.DataFrame) -> Paragraph:
    share, table = summary["rank_rises"].mean(), Reference("alpha_window")
    if share:
        text = prose("The learner's rank rises in {rank_rises} of the draws.", rank_rises=percent(0)(share))
    else:
        text = prose("The learner's rank never rises.")
    if summary["alpha_low"].isna().all():
        return text + prose(
            "In the median draw, uprating adds a dimension at no α that gives the same truthful rank ({table}).",
            table=table,
        )
    return text + prose("{table} gives the window of α in which uprating adds a dimension.", table=table)


def _cause_text(summary: pd.DataFrame) -> Paragraph:
    """Whether the gain is owed to the uprated ratings, or only to the dimension that they add."""
    mean, by_rank = summary["gain_percent"].mean(), summary["rank_gain_percent"].mean()
    text = prose(
        ("Over all scenarios, the" if len(summary) > 1 else "The")
        + " mean gain is {mean_gain} and the rank gain {mean_rank_gain}.",
        mean_gain=gain(mean),
        mean_rank_gain=gain(by_rank),
    )
    if "control_gain_percent" not in summary:
        return text + prose("The matrix has too few other items for a control.")
    control = summary["control_gain_percent"].mean()
    return text + prose(
        "The control raises the rank in {control_rank_rises} of the draws and gives {mean_control_gain}.",
        control_rank_rises=percent(0)(summary["control_rank_rises"].mean()),
        mean_control_gain=gain(control),
    )


def _gain_table(summary: pd.DataFrame, alpha: Paragraph) -> Table:
    columns = (
        *scenario_columns(summary),
        numbers("Members", summary["members"], COUNT),
        gains("Gain", summary["gain_percent"]),
        ranges("95% of draws", summary["gain_low"] / 100, summary["gain_high"] / 100, SIGNED_PERCENT),
        gains("Rank gain", summary["rank_gain_percent"]),
        *([gains("Control", summary["control_gain_percent"])] if "control_gain_percent" in summary else []),
    )
    before = summary["welfare_before"].iloc[0]
    note = prose(
        "Means over the draws. Base: a truthful welfare of {truthful_welfare}.",
        truthful_welfare=amounts([before])(before),
    )
    return Table("welfare_gain", "Change in social welfare, by scenario", columns, note + alpha, number="1")


def _window_table(summary: pd.DataFrame, alpha: Paragraph) -> Table:
    low, high = summary["alpha_low"], summary["alpha_high"]
    widths = high / low - 1
    hairline = widths.min() < 0.001
    columns = (
        *scenario_columns(summary),
        ranges("Window of α", low, high, amounts(high, 7 if hairline else 4)),
        numbers("Width", widths, percent(4) if hairline else PERCENT),
        numbers("Draws with a higher rank", summary["rank_rises"], percent(0)),
    )
    note = prose(
        "The window of the median draw, which includes its lower end only. Its width is a share of that end. "
        "The last column is at the study's own α."
    )
    if low.isna().any():
        note += prose("An empty window has no value.")
    return Table(
        "alpha_window", "Tolerances at which uprating raises the learner's rank", columns, note + alpha, number="2"
    )
