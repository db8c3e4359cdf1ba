"""The theory part: the model, and the paper's Example D.1 solved twice and checked by running the learner."""

import math
from collections import Counter
from dataclasses import replace
from typing import get_args

import numpy as np

from ... import theory
from ...data.document import (
    COUNT,
    GENERAL,
    PERCENT,
    Block,
    Figure,
    Heatmap,
    Paragraph,
    Part,
    Reference,
    Section,
    Table,
    decimals,
    numbers,
    prose,
    ranges,
    share_word,
    texts,
)
from ...theory import Campaign, Outcome
from ...theory.matrices import dense
from ...theory.robustness import Standing

_POPULAR_FANS, _UNPOPULAR_FANS, _ALPHA, _TARGET = 100, 10, math.sqrt(15), 2
_MEMBERS = np.arange(_POPULAR_FANS // 2, _POPULAR_FANS * 3 // 2)
_SIGMAS, _SIZES = range(5, 16), range(50, 151, 10)
_ETA, _TOTAL = decimals(3), decimals(1)

_MODEL = (
    "Users report a rating for every item. The learner keeps the dimensions of the ratings matrix whose singular "
    "values exceed a tolerance α, and shows each user the item with her highest estimate. Welfare is the sum of the "
    "users' true ratings of what they are shown. A minority whose tastes share nothing with the majority's needs a "
    "dimension of its own, and gets nothing that it likes when that dimension is too weak to be kept. A collective "
    "in the majority can strengthen it by reporting a rating η for the minority's item. We call η effective if the "
    "item's fans are then shown it and nobody loses."
)
_LIMITS = (
    "These results are for a constructed example. The guarantees need groups whose tastes do not overlap, fans who "
    "rate one item alone, and a learner that does not react to the collective; the exact range also needs the whole "
    "matrix, where Algorithm 1 needs seven numbers. On other ratings the test still tells when the rank rises, "
    "but that does not ensure a gain, and a large collective may bring one without it. So we test each plan."
)


def theory_part() -> Part:
    """The model, Example D.1, the exact planner beside Algorithm 1, and Figure 2. It needs no data."""
    campaign = Campaign(theory.one_item_each([_POPULAR_FANS] * 2 + [_UNPOPULAR_FANS] * 2), _TARGET, _ALPHA)
    known = theory.parameters(campaign.blocks, _TARGET, _MEMBERS, _ALPHA)
    example, gain = _example(campaign, theory.algorithm_1(known))
    exact = theory.eta_range(campaign, _MEMBERS)
    planner, saving = _planner(campaign, known, exact)
    sections = {
        "The model": [prose(_MODEL)],
        "A worked example": example,
        "The exact planner": planner,
        "Imperfect knowledge": _robustness(campaign, known, exact),
        "Limits": [prose(_LIMITS)],
    }
    return Part("theory", "Theory", [Section(*section) for section in sections.items()], (gain + saving,))


def _example(campaign: Campaign, eta: float) -> tuple[list[Block], Paragraph]:
    before, after = theory.confirm(campaign), theory.confirm(campaign, _MEMBERS, eta)
    engagement = [theory.engagement_utility(campaign.ratings) + outcome.uprating for outcome in (before, after)]
    low, high = campaign.blocks.singular_value_gap
    predicted, gain = theory.altruistic_welfare(campaign.blocks, _TARGET), after.welfare / before.welfare - 1
    text = prose(
        "In the paper's Example D.1, two popular items have {popular_fans} fans each, two others have "
        "{unpopular_fans} each, and every user rates her own item 1 and the rest 0. The tolerance α = {alpha} lies "
        "in the gap between the singular values {gap_low} and {gap_high}. When {members} users, drawn equally from "
        "the two popular groups, uprate one unpopular item, Algorithm 1 returns η = {algorithm_eta}. Running the "
        "learner on these reports gives welfare {welfare_after}, {agreement} Theorem 3.2 predicts, against "
        "{welfare_before} for truthful reports. {utilities} shows the learner's side: its utility {benevolent} if it "
        "is benevolent, and {engaged} if it lives on engagement.",
        popular_fans=COUNT(_POPULAR_FANS),
        unpopular_fans=COUNT(_UNPOPULAR_FANS),
        alpha=GENERAL(_ALPHA),
        gap_low=GENERAL(low),
        gap_high=GENERAL(high),
        members=COUNT(_MEMBERS.size),
        algorithm_eta=_ETA(eta),
        welfare_after=GENERAL(after.welfare),
        agreement="as" if math.isclose(after.welfare, predicted) else "which is not what",
        welfare_before=GENERAL(before.welfare),
        utilities=Reference("theory_utilities"),
        benevolent=_moves(before.welfare, after.welfare),
        engaged=_moves(*engagement),
    )
    finding = prose(
        "In the paper's worked example, welfare {moves} by {gain} when part of the majority uprates a minority's item.",
        moves=_moves(before.welfare, after.welfare),
        gain=PERCENT(abs(gain)),
    )
    return [text, _utilities(before, after, engagement)], finding


def _utilities(before: Outcome, after: Outcome, engagement: list[float]) -> Table:
    columns = (
        texts("Reports", ["Truthful", "Uprated by Algorithm 1"]),
        numbers("Rank kept", [before.rank, after.rank], COUNT),
        numbers("Users shown the item", [before.shown.sum(), after.shown.sum()], COUNT),
        numbers("Benevolent utility", [before.welfare, after.welfare], _TOTAL),
        numbers("Engagement utility", engagement, _TOTAL),
    )
    note = prose(
        "Base: the example's {users} users. A benevolent learner's utility is welfare; an engagement-based learner's "
        "is the sum of all reported ratings.",
        users=COUNT(before.utilities.size),
    )
    return Table("theory_utilities", "The learner's utilities in Example D.1", columns, note)


def _planner(campaign: Campaign, known: theory.Parameters, exact: theory.EtaRange) -> tuple[list[Block], Paragraph]:
    low, high = theory.provable_range(known) or (None, None)
    theirs, ours = theory.recruit_for_algorithm_1(campaign), theory.recruit(campaign)
    their_inputs, our_range = (
        theory.parameters(campaign.blocks, _TARGET, theirs, _ALPHA),
        theory.eta_range(campaign, ours),
    )
    totals = theirs.size * min(theory.provable_range(their_inputs) or [0]), ours.size * (our_range.low or 0)
    etas = theory.algorithm_1(their_inputs), our_range.eta or 0
    outcomes = [theory.confirm(campaign, members, eta) for members, eta in zip((theirs, ours), etas, strict=True)]
    saving = prose(
        "An exact planner needs a collective of {planner_members} for this, where Algorithm 1 needs "
        "{algorithm_members}.",
        planner_members=COUNT(ours.size),
        algorithm_members=COUNT(theirs.size),
    )
    text = prose(
        "Algorithm 1 rests on a lower bound for the new singular value. We replace the bound with an exact test of "
        "whether that value exceeds α, which is quadratic in η. For the same collective, η is effective from about "
        "{exact_low} to just under {exact_high}, whereas the bound vouches only for values from about {provable_low} "
        "({comparison}). The test also says whom to recruit: {planner_members} members suffice, and {proof}.",
        exact_low=_ETA(exact.low),
        exact_high=GENERAL(exact.high),
        provable_low=_ETA(low),
        comparison=Reference("theory_planner"),
        planner_members=COUNT(ours.size),
        proof="no fewer can raise the rank without losing their own favourites"
        if theory.fewest_possible(campaign) == ours.size
        else "the search found no fewer",
    )
    columns = (
        texts("Method", ["Algorithm 1", "Exact planner"]),
        ranges("Range of η", [low, exact.low], [high, exact.high], _ETA),
        numbers("Fewest members", [theirs.size, ours.size], COUNT),
        numbers("Their least total uprating", totals, _TOTAL),
        numbers("Welfare reached", [outcome.welfare for outcome in outcomes], COUNT),
    )
    note = prose(
        "The ranges are open, and for the collective of {members}. The last three columns are for the smallest "
        "collective found for each method; welfare comes from running the learner.",
        members=COUNT(_MEMBERS.size),
    )
    return [text, Table("theory_planner", "Algorithm 1 and the exact planner in Example D.1", columns, note)], saving


def _robustness(campaign: Campaign, known: theory.Parameters, exact: theory.EtaRange) -> list[Block]:
    grid = theory.robustness_grid(known, _SIGMAS, _SIZES)
    counts = Counter(cell.standing for row in grid for cell in row)
    doubtful = [cell.eta for row in grid for cell in row if cell.standing == "unproved"]
    effective = sum((exact.low or 0) < eta < (exact.high or 0) for eta in doubtful)
    estimates = (replace(known, sigma=sigma, size=size) for sigma in _SIGMAS for size in _SIZES)
    certified = sum(theory.is_certified(dense(campaign.ratings), estimate, known) for estimate in estimates)
    text = prose(
        "A collective may misjudge its own size, and the weakest singular value σ of the majority's ratings. "
        "{figure} covers {estimates} pairs of estimates. For {proved} of them Algorithm 1 returns a proved η, "
        "one that meets the paper's sufficient conditions at the true values, and for {declined} it declines. The "
        "other {unproved} answers miss those conditions, yet by the exact test {share} of them are effective. "
        "Theorem 3.4 asks more, that the truth lie within a small radius of the estimate, and certifies {certified} "
        "of the pairs.",
        figure=Reference("theory_robustness"),
        estimates=COUNT(counts.total()),
        proved=COUNT(counts["proved"]),
        certified=COUNT(certified),
        declined=COUNT(counts["declined"]),
        unproved=COUNT(counts["unproved"]),
        share=share_word(effective / len(doubtful)),
    )
    levels = get_args(Standing)
    chart = Heatmap(
        [[levels.index(cell.standing) for cell in row] for row in grid],
        x=list(map(str, _SIZES)),
        y=list(map(str, _SIGMAS)),
        x_label="Estimated number of members",
        y_label="Estimated σ",
        value_label="Algorithm 1's answer",
        levels=[level.capitalize() for level in levels],
    )
    alt = "A grid of estimates: " + ", ".join(f"{counts[level]} {level}" for level in levels) + "."
    note = prose(
        "Example D.1, where σ is {true_sigma} and there are {members} members. All other inputs are known.",
        true_sigma=GENERAL(known.sigma),
        members=COUNT(known.size),
    )
    return [text, Figure("theory_robustness", "Algorithm 1 with misjudged inputs", alt, (chart,), note, number="2")]


def _moves(before: float, after: float) -> str:
    return "rises" if after > before else "falls" if after < before else "stays the same"
