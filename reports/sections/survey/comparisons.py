"""Differences in shares between questions, block orders and groups, and paired means."""

import pandas as pd

from ....data.document import (
    COUNT,
    P_VALUE,
    PERCENT,
    POINTS,
    Block,
    Column,
    Paragraph,
    Table,
    numbers,
    prose,
    series,
    texts,
)
from ....data.errors import slug
from ....survey.estimates.analysis import Survey
from .columns import (
    CHANGE,
    HOLM,
    MEAN,
    among,
    degrees,
    each,
    ends_note,
    interval,
    leading,
    once,
    p_columns,
    quoted,
    share_columns,
    text_of,
    wording,
)
from .sentences import verdict


def _pair_names(rows: pd.DataFrame) -> list[str]:
    return [title + among(subgroup) for title, subgroup in rows[["title", "subgroup"]].to_numpy()]


def difference_columns(rows: pd.DataFrame, first: str = "First", second: str = "Second") -> tuple[Column, ...]:
    """Two shares or two means, and the second minus the first."""
    if "first_share" in rows:
        sides = numbers(first, rows["first_share"], PERCENT), numbers(second, rows["second_share"], PERCENT)
        return *sides, numbers("Difference (points)", rows["difference"], POINTS), interval(rows, POINTS)
    sides = numbers(first, rows["first_mean"], MEAN), numbers(second, rows["second_mean"], MEAN)
    return (
        *sides,
        numbers("Difference", rows["difference"], CHANGE),
        interval(rows, CHANGE),
        numbers("d", rows["d"], MEAN),
    )


def paired_blocks(survey: Survey) -> list[Block]:
    blocks: list[Block] = []
    if len(rows := survey.paired):
        note = prose(
            "Base: those who answered both questions. Shares are of the answer {answers}; p is from McNemar's {test}.",
            answers=series([f"“{answer}”" for answer in rows["answer"].unique()], "or"),
            test="test, weighted" if survey.is_weighted else "exact test",
        )
        blocks += _paired(rows, "paired", "Paired questions, answered by the same people", note)
    if len(rows := survey.paired_means):
        note = prose(
            "Base: those who answered both questions. p is from the paired t test, and the rank p from the "
            "signed-rank test; d is in standard deviations of the difference."
        )
        note += ends_note(survey, rows[["first", "second"]].to_numpy().ravel())
        rank_p = numbers("Rank p", rows["rank_p"], P_VALUE)
        blocks += _paired(rows, "paired_means", "Paired means, from the same people", note, rank_p)
    return blocks


def _paired(rows: pd.DataFrame, key: str, caption: str, note: Paragraph, *more: Column) -> list[Block]:
    names = _pair_names(rows)
    about = texts("Pair", names), numbers("Base", rows["base"], COUNT)
    table = Table(key, caption, (*about, *difference_columns(rows), *p_columns(rows), *more), note + prose(HOLM))
    return [verdict(rows, [f"“{name}”" for name in names], key, "what the same people said to two questions"), table]


def order_blocks(survey: Survey) -> list[Block]:
    """A table for each two orders that are compared."""
    blocks: list[Block] = []
    pairs = survey.order_effects.groupby(["first", "second"], sort=False) if len(survey.order_effects) else []
    for position, ((first, second), rows) in enumerate(pairs):
        key = f"order_{position + 1}" if position else "order"
        columns = (
            texts("Question", wording(survey, rows["question"])),
            texts("Answer", rows["answer"]),
            numbers("Base, first", rows["first_base"], COUNT),
            numbers("Base, second", rows["second_base"], COUNT),
            *difference_columns(rows, str(first), str(second)),
            numbers("Holm's p", rows["p_holm"], P_VALUE),
        )
        note = prose("Base: those who answered, on each side. Intervals are Newcombe's, uncorrected. " + HOLM)
        names = [f"“{answer}” to {quoted(survey, name)}" for name, answer in rows[["question", "answer"]].to_numpy()]
        blocks += [
            verdict(rows, names, key, "people who got the blocks in different orders"),
            Table(key, f"Answers by block order: “{second}” against “{first}”", columns, note),
        ]
    return blocks


def crosstab_names(survey: Survey, tests: pd.DataFrame) -> list[str]:
    return [
        (f"“{box}” in " if box else "") + f"{quoted(survey, name)} by {quoted(survey, by)}{among(subgroup)}"
        for name, box, by, subgroup in tests[["question", "answer", "by", "subgroup"]].to_numpy()
    ]


def crosstab_blocks(survey: Survey) -> list[Block]:
    if (tests := survey.crosstab_tests).empty:
        return []
    method = (
        "The test is Pearson's with Rao and Scott's second-order correction."
        if survey.is_weighted
        else "The test is chi-squared where every expected count is at least five, and otherwise Fisher's."
    )
    note = prose(f"Base: those who answered both questions. {method} V is Cramér's. {HOLM}")
    columns = (
        texts("Question", once(text_of(survey, n) + among(who) for n, who in tests[["question", "subgroup"]].values)),
        *([texts("Answer", tests["answer"])] if tests["answer"].any() else []),
        texts("By", (text_of(survey, by) for by in tests["by"])),
        numbers("Base", tests["base"], COUNT),
        texts("Test", tests["test"]),
        numbers("Statistic", tests["statistic"], MEAN),
        texts("df", map(degrees, tests["df"], tests["df_error"])),
        numbers("V", tests["effect"], MEAN),
        *p_columns(tests),
    )
    by_question = survey.crosstabs.groupby(["question", "subgroup"], sort=False) if len(survey.crosstabs) else []
    return [
        verdict(tests, crosstab_names(survey, tests), "group_tests", "groups of respondents"),
        Table("group_tests", "Tests of differences between groups", columns, note),
        *(_crosstab(survey, str(name), str(subgroup), rows) for (name, subgroup), rows in by_question),
    ]


def _crosstab(survey: Survey, name: str, subgroup: str, shares: pd.DataFrame) -> Table:
    rows = leading(survey, shares.to_dict("records"))
    columns = (
        texts("Group", once(f"{text_of(survey, row['by'])}: {row['group']}" for row in rows)),
        texts("Answer", each(rows, "answer")),
        numbers("Count", each(rows, "count"), COUNT),
        numbers("Base", each(rows, "base"), COUNT),
        *share_columns(rows),
    )
    note = prose("Base: those in each group who answered{subgroup}.", subgroup=among(subgroup))
    key = "_".join(filter(None, ["by_group", name, slug(subgroup)]))
    return Table(key, f"{quoted(survey, name)}, by group{among(subgroup)}", columns, note)
