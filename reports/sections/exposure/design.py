"""How exposure was measured, and what the results cannot say."""

from ....data.document import COUNT, PERCENT, Bullets, Paragraph, Section, plural, prose, series
from ....experiment.exposure import Exposure
from ....experiment.exposure.collectives import Crowd, Planned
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
    "Fans are the users who like one of the target's items, and the others are the rest.",
    "Recall and NDCG say how well a list finds the held-out items that its user likes, and stand for her welfare. "
    "“On target” counts only those of the target.",
)
_VERDICTS = (
    "A verdict compares the collective with nobody acting, over users and draws. The p-values of all {tests} measures, "
    "sizes and learners are corrected together by Benjamini and Hochberg's rule, at a false discovery rate of 5%, and "
    "the intervals are widened to agree with it. In the control, the same members spend the same effort on other "
    "items that are as popular. Where it does the same, the effect comes from acting at all, and not from the target."
)
_LIMITS = (
    "Each learner is fitted afresh on one snapshot, with the settings above. A platform's own system differs, "
    "and learns again from what it shows.",
    "Recall counts only what users found without the collective, so it misses an item that they would have liked "
    "and never met.",
    "No detectable effect is no proof of none.",
)
_SURVEY_LIMIT = (
    "The survey's shares are an illustration and no forecast. They are self-reported by other people than these "
    "users, and the curves assume that all act at once on the same target."
)


def method_section(exposure: Exposure) -> Section:
    lists = prose(
        "The data has {all_ratings} ratings by {all_users} users of {all_items} items. "
        "In each of {draws} draws, {which}{holdout} of each user's ratings are held out, and a learner lists her best "
        "{top} unrated {items}. A collective then acts on the target, and the learner is fitted again. Whoever joins "
        "in any scenario is left out of every measure, so all scenarios measure the same users. {ratings} "
        "The {learners} {names}.",
        **dict(zip(("all_ratings", "all_users", "all_items"), map(COUNT, exposure.size), strict=True)),
        which="the latest " if exposure.split == "latest" else "",
        ratings=exposure.feedback.in_words,
        draws=COUNT(exposure.draws["draw"].max()),
        holdout=PERCENT(exposure.holdout),
        top=COUNT(exposure.top),
        items=plural(exposure.top, "item"),
        learners=plural(len(exposure.learners), "learner is", "learners are"),
        names=series(_with_settings(*each) for each in exposure.learners.items()),
    )
    verdicts = prose(_VERDICTS, tests=COUNT(exposure.effects["p"].count()))
    return Section("Design", [lists, _collectives(exposure), Bullets(tuple(map(prose, _MEASURES))), verdicts])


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
    collectives = [contest.own for contest in exposure.contests]
    crowds = [each for each in collectives if isinstance(each, Crowd)]
    text += prose("The members are {who}.", who=_who(crowds[0]))
    if rating := next((each.rating for each in crowds if each.action == "rate"), None):
        text += prose("Those who rate give the rating {rating}.", rating=f"{rating:g}")
    if any(isinstance(each, Planned) for each in collectives):
        text += prose(
            "Beside those who add stands a planned collective. In each draw, a planner who sees all the ratings that "
            "the learner sees picks who adds which item. A real planner would see less, and gain less."
        )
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


def _who(collective: Crowd) -> str:
    pool = "the listed users" if collective.listed else "all users"
    items = f"up to {collective.per_member:,} of its items" if collective.per_member else "the whole target"
    return f"{_RECRUITED[collective.recruit]}, from {pool}, and each acts on {items}"


def limits_section(with_survey: bool) -> Section:
    limits = [*_LIMITS, _SURVEY_LIMIT] if with_survey else _LIMITS
    return Section("What this cannot say", [Bullets(tuple(map(prose, limits)))])
