"""How exposure was measured, and what the results cannot say."""

from ....data.document import COUNT, PERCENT, Bullets, Paragraph, Section, plural, prose, series
from ....experiment.exposure import Exposure
from ....experiment.exposure.collectives import Collective
from ....experiment.exposure.learners.protocol import BuiltInLearner, Learner
from .stories import learner_name

_RECRUITED = {
    "random": "drawn at random",
    "nearest": "those nearest to the target's fans",
    "farthest": "those farthest from the target's fans",
}
_MEASURES = (
    "Reach is the share of users who have one of the target's items in their list. Exposure is the target's share of "
    "a list, with more weight on the first places.",
    "Fans are the users who have rated one of the target's items, and the others are the rest.",
    "Recall and NDCG say how well a list finds its user's held-out items, and stand for her welfare. “On target” "
    "counts only her held-out items of the target.",
)
_NULLS = (
    "A change is called an effect only if it beats three nulls in the same direction, each by a 95% interval over "
    "users and draws. In the first, nobody acts and the learner has the same seed. In the second, nobody acts and it "
    "is retrained with another seed; the usual change from that alone is the noise. In the third, the control, the "
    "same members spend the same effort on other items that are as popular."
)
_LIMITS = (
    "Each learner is fitted afresh on one snapshot, with the settings above. A platform's own system differs, "
    "and learns again from what it shows.",
    "Recall counts only what users found without the collective, so it misses an item that they would have liked "
    "and never met.",
    "Each verdict is a test of its own, with no correction for their number. No detectable effect is no proof of none.",
)
_SURVEY_LIMIT = (
    "The survey's shares are an illustration and no forecast. They are self-reported by other people than these "
    "users, and the curves assume that all act at once on the same target."
)


def method_section(exposure: Exposure) -> Section:
    lists = prose(
        "A rating above zero is an interaction. In each of {draws} draws, {holdout} of each user's interactions are "
        "held out, and a learner lists her best {top} unseen {items}. A collective then adds the target to its "
        "members' interactions, or avoids it, and the learner is fitted again. Members are left out of every measure, "
        "before and after. The {learners} {names}.",
        draws=COUNT(exposure.draws["draw"].max()),
        holdout=PERCENT(exposure.holdout),
        top=COUNT(exposure.top),
        items=plural(exposure.top, "item"),
        learners=plural(len(exposure.learners), "learner is", "learners are"),
        names=series(_with_settings(*each) for each in exposure.learners.items()),
    )
    return Section("Design", [lists, _collectives(exposure), Bullets(tuple(map(prose, _MEASURES))), prose(_NULLS)])


def _with_settings(name: str, learner: Learner) -> str:
    settings = learner.model_dump(exclude_none=True) if isinstance(learner, BuiltInLearner) else {}
    if name == "svd" and "alpha" in settings:
        del settings["rank"]
    listed = ", ".join(f"{key.replace('_', ' ')} {value:g}" for key, value in settings.items())
    return f"{learner_name(name)} ({listed})" if listed else learner_name(name)


def _collectives(exposure: Exposure) -> Paragraph:
    first = exposure.contests[0]
    sizes = {contest.own.target.name: len(contest.own.target.items) for contest in exposure.contests}
    targets = series(f"{name} ({size:,} {plural(size, 'item')})" for name, size in sizes.items())
    text = prose("The {target} {names}.", target=plural(len(sizes), "target is", "targets are"), names=targets)
    text += prose("The members are {who}.", who=_who(first.own))
    if first.rival is None:
        return text
    deeds = {
        f"{each.rival.action}s {each.rival.target.name} where the first {each.own.action}s {each.own.target.name}": None
        for each in exposure.contests
        if each.rival
    }
    return text + prose(
        "A rival collective of {rival_members} acts at the same time, and every effect is that of both. It {deeds}. "
        "Its members are {who}.",
        rival_members=COUNT(first.rival.size),
        deeds=series(deeds),
        who=_who(first.rival),
    )


def _who(collective: Collective) -> str:
    pool = "the listed users" if collective.listed else "all users"
    items = f"up to {collective.per_member:,} of its items" if collective.per_member else "the whole target"
    return f"{_RECRUITED[collective.recruit]}, from {pool}, and each acts on {items}"


def limits_section(with_survey: bool) -> Section:
    limits = [*_LIMITS, _SURVEY_LIMIT] if with_survey else _LIMITS
    return Section("What this cannot say", [Bullets(tuple(map(prose, limits)))])
