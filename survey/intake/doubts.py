"""Ambiguities that only the analyst can resolve. A wave cannot be loaded until she has."""

import json
from collections.abc import Iterator

from ...data.errors import listing, slug
from ..platforms.prolific import is_demographic
from ..questionnaire.rarity import COMMON
from .consent import consent_of
from .responses import Responses


def doubts(responses: Responses, last: Responses | None = None) -> Iterator[str]:
    """Each doubt about a wave, with the setting that settles it. `last` is the wave before."""
    if (consent := consent_of(responses)).unclear:
        yield str(consent)
    for name in responses.sources.columns:
        place = f'In study.toml, under [survey.question."{name}"],'
        if doubt := responses.decision(name).doubt:
            yield f"In {name!r}, {doubt}. {place} {doubt.setting}.{_recorded_list(name, responses)}"
        elif last and (change := _replaced_answers(name, last, responses)):
            yield (
                f"{change}. {place} list its `choices`, and map any that were only reworded in its `relabel`. "
                'If people typed these answers, set kind = "text" instead.'
            )


def _recorded_list(name: str, responses: Responses) -> str:
    """The list that a doubt is about, ready to paste, with all the questions that have it."""
    own = responses.decision(name)
    if not own.answer_list:
        return ""
    decisions = {other: responses.decision(other) for other in responses.sources.columns}
    sharing = [other for other, d in decisions.items() if d.doubt and d.answer_list == own.answer_list]
    new = dict.fromkeys(c.label for other in sharing for c in decisions[other].choices)
    lacking = json.dumps([answer for answer in new if answer not in own.answer_list.answers], ensure_ascii=False)
    return f"\n\n# Its new answers: {lacking}\n{own.answer_list.as_toml(slug(name), sharing)}"


def _replaced_answers(name: str, last: Responses, now: Responses) -> str:
    """Detect a reworded choice, or codes in place of text, which would look like a change of opinion."""
    if name not in last.sources.columns or is_demographic(name) or not now.settings.compares(name):
        return ""
    decisions = [wave.decision(name) for wave in (last, now)]
    if any(
        not (decision.kind and decision.kind.has_choices) or decision.declared.choices or decision.doubt
        for decision in decisions
    ):
        return ""
    before, after = (wave.answers(name).counts(wave.real) for wave in (last, now))
    on_one_scale = set(now.answers(name).offered) >= before.keys() | after.keys()
    least = COMMON if before.keys() & after.keys() else 1
    gone = [answer for answer, count in before.items() if count >= least and answer not in after]
    new = [answer for answer, count in after.items() if count >= least and answer not in before]
    if on_one_scale or not (gone and new) or max(before.values()) < COMMON or len(before) == len(after) == 1:
        return ""
    return f"{name!r} has the answers {listing(new, 4)} where wave {last.wave.name!r} had {listing(gone, 4)}"
