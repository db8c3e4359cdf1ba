"""Ambiguities that only the analyst can resolve. A wave cannot be loaded until she has."""

from collections.abc import Iterator

from ...data.errors import listing
from ..questionnaire.evidence import COMMON
from ..questionnaire.numbers import UNANSWERED_DOUBT
from .consent import consent_of
from .responses import Responses


def doubts(responses: Responses, last: Responses | None = None) -> Iterator[str]:
    """Each doubt about a wave, with the setting that settles it. `last` is the wave before."""
    if (consent := consent_of(responses)).unclear:
        yield str(consent)
    for name, column in responses.sources.columns.items():
        place = f'In study.toml, under [survey.question."{name}"],'
        doubt = responses.decisions[column].doubt
        if doubt.endswith(UNANSWERED_DOUBT):
            yield f'In {name!r}, {doubt}. {place} set unanswered = ["{doubt.split()[0]}"] or unanswered = [].'
        elif doubt:
            yield f'In {name!r}, {doubt}. {place} set its kind ("multiple", "single" or "number") or its choices.'
        elif last and (change := _replaced_answers(name, last, responses)):
            yield (
                f"{change}. {place} list its `choices`, and map any that were only reworded in its `relabel`. "
                'If people typed these answers, set kind = "text" instead.'
            )


def _replaced_answers(name: str, last: Responses, now: Responses) -> str:
    """Detect a reworded choice, or codes in place of text, which would look like a change of opinion."""
    if name not in last.sources.columns or name.startswith("prolific_") or not now.settings.compares(name):
        return ""
    decisions = [wave.decision(name) for wave in (last, now)]
    if any(
        decision.kind in ("text", "number") or decision.declared.choices or decision.doubt for decision in decisions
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
