"""How often a row of a banner table gets a letter where no groups differ. The answers are generated."""

from dataclasses import replace

import numpy as np

from altruism.survey.answer_list import Basis, numbered
from altruism.survey.estimates.estimators.means import group_means
from altruism.survey.estimates.estimators.shares import shares_of, with_nets
from altruism.survey.estimates.variables.design import Design
from altruism.survey.estimates.variables.variates import Variate
from altruism.survey.export.banner.letters import tested_pairs
from altruism.survey.kinds import Kind

TABLES = 10_000
SMALL_BASE = 30
POINTS = {str(point): float(point) for point in range(1, 6)}
EVEN, SKEWED = [0.2] * 5, [0.01, 0.04, 0.1, 0.25, 0.6]


def apart(*sizes: int) -> Variate:
    return Variate("by", "", Kind.SINGLE, np.repeat(range(len(sizes)), sizes), tuple("ABCDEFGH"[: len(sizes)]))


def overlapping(random: np.random.Generator, people: int, *shares: float) -> Variate:
    return Variate("by", "", Kind.MULTIPLE, random.random((people, len(shares))) < shares, tuple("ABCD"[: len(shares)]))


def rates(random: np.random.Generator, by: Variate, spread: float, chances: list[float], panel: bool = False) -> str:
    """The share of tables with a letter, in the worst row of percents and in the row of means."""
    size = len(by.values)
    by, lettered = replace(by, role="occasions" if panel else ""), []
    persons = np.arange(size) % (size // len(by.choices)) if panel else None
    for _ in range(TABLES):
        answers = random.choice(5, size, p=chances)
        if persons is not None:  # most people keep to one answer
            answers = np.where(random.random(size) < 0.7, random.choice(5, size, p=chances)[persons], answers)
        variate = Variate("q", "", Kind.ORDINAL, answers, tuple(POINTS), numbered(Basis.DECLARED, list(POINTS)))
        design = Design(random.lognormal(0, spread, size), spread > 0, persons)
        (shares,) = with_nets([shares_of(variate, design, by)], {"Top 2": ("4", "5")})
        tested = shares.effective_bases >= SMALL_BASE
        pairs = tested_pairs(shares, tested), tested_pairs(group_means(variate.numbers, design, by), tested)
        lettered.append(np.concatenate([(each.p < 0.05).any(axis=1) for each in pairs]))
    *percents, means = np.mean(lettered, axis=0)
    return f"percents {np.mean(percents):.1%} (worst row {max(percents):.1%}), means {means:.1%}"


def main() -> None:
    random = np.random.default_rng(0)
    print(f"Rows with a false letter, of {TABLES:,} each. At 5%, chance alone moves a rate by up to 0.4 points.")
    cases = {
        "2 groups of 300": (apart(300, 300), 0, EVEN),
        "6 groups of 40": (apart(*[40] * 6), 0, EVEN),
        "30 beside 1,000, skewed": (apart(30, 1000), 0, SKEWED),
        "4 groups of 40 to 600, skewed": (apart(40, 80, 200, 600), 0, SKEWED),
        "weighted, 2 groups of 500": (apart(500, 500), 0.8, EVEN),
        "weighted, 4 groups of 70 to 600, skewed": (apart(70, 120, 200, 600), 0.8, SKEWED),
        "3 overlapping groups": (overlapping(random, 400, 0.8, 0.6, 0.3), 0, EVEN),
        "weighted, 4 overlapping groups, skewed": (overlapping(random, 600, 0.9, 0.8, 0.5, 0.15), 0.8, SKEWED),
        "a panel of 150 in 3 waves": (apart(150, 150, 150), 0, EVEN, True),
    }
    for name, case in cases.items():
        print(f"{name}: {rates(random, *case)}", flush=True)


if __name__ == "__main__":
    main()
