"""The appendix of questions: each label that the report uses, with its whole wording and its answers."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ....data.document import Block, Bullets, Paragraph, Span, Table, prose, series, texts
from ....survey.estimates.sources.waves import WaveVariables
from ....survey.labels import headings_of, is_display_order, row_part

_MOST_ANSWERS = 15
_STOPS = (".", "?", "!", ":")


@dataclass(frozen=True)
class _Entry:
    """`wording` is empty where it would only repeat the name or the label. `origin` says what it is made from."""

    name: str
    label: str
    wording: str
    answers: str
    origin: str


def questionnaire_blocks(variables: WaveVariables) -> list[Block]:
    """Call it after the results are written, as it lists the questions that they have read."""
    entries = [entry for name in _names(variables) if _adds_something(entry := _entry(variables, name))]
    entries += _repeated(variables)
    if not entries:
        return []
    opening = prose("Each question is listed under its label, with its name in the study file where that differs.")
    return [opening, *_listed(entries), _sheet(entries)]


def _names(variables: WaveVariables) -> list[str]:
    """In the questionnaire's order, with those that they are made from or shown after."""
    wave, settings = variables.wave, variables.settings
    waiting = [*variables.used, *(name for name, *_ in settings.named_in_estimates()), *variables.coding.scheme]
    waiting += wave.assigned
    found: set[str] = set()
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            own = settings.declared.get(name)
            waiting += [*_sources(variables, name), *(own.shown_if if own else ())]
    exact = {name if name in wave.questions else wave.present_name(name) for name in found}
    return [name for name in wave.questions if name in exact and name in variables.wordings]


def _sources(variables: WaveVariables, name: str) -> list[str]:
    if name in variables.wave.scale_items:
        return list(variables.wave.scale_items[name].columns)
    own = variables.settings.declared.get(name)
    sources = map(variables.wave.present_name, own.sources if own else ())
    return [source for source in sources if source in variables.wave.questions]


def _entry(variables: WaveVariables, name: str) -> _Entry:
    question, origin = variables.wave.questions[name], _origin(variables, name)
    wording = (question.as_asked or question.text).removesuffix(" - Selected Choice")
    # Some platforms name a column by its wording.
    is_asked = (" " in wording or wording not in (name, *question.aliases)) and not is_display_order(wording)
    own_wording = wording if is_asked and not origin else ""
    return _Entry(name, variables.texts[name], own_wording, _answers(variables, name), origin)


def _origin(variables: WaveVariables, name: str) -> str:
    if not (sources := _sources(variables, name)):
        return ""
    if not (scale := variables.settings.scale.get(name)):
        return f"Derived from {series(sources)}."
    return f"The mean of {series(sources)}" + (f", with {series(scale.reverse)} reversed." if scale.reverse else ".")


def _repeated(variables: WaveVariables) -> Iterator[_Entry]:
    for settings in variables.settings.repeated.values():
        for name, own in settings.measures.items():
            parts = [f"{_averaged(own[at])} ({at})" for at in own] if isinstance(own, dict) else [_averaged(own)]
            yield _Entry(name, variables.labels.get(name, name), "", "", f"A repeated measure, from {series(parts)}.")


def _averaged(questions: Sequence[str]) -> str:
    return f"the mean of {series(questions)}" if len(questions) > 1 else questions[0]


def _answers(variables: WaveVariables, name: str) -> str:
    """A question's answers, leaving out those that a table may not name."""
    if not variables.can_count(name):
        return ""
    variate = variables[name].shown
    is_bare = variate.is_numeric and len(variate.choices) > _MOST_ANSWERS
    if variate.kind.is_number or is_bare:
        return f"from {variables[name].ends}" if variables[name].ends else ""
    scores = {choice: f"{score:g}" for choice, score in variate.points.items()}
    points = [choice if score in choice.split() else f"{score} = {choice}" for choice, score in scores.items()]
    answers = [*points, *(choice for choice in variate.choices if choice not in scores)]
    more = [f"and {len(answers) - _MOST_ANSWERS:,} more"] if len(answers) > _MOST_ANSWERS else []
    return "; ".join([*answers[:_MOST_ANSWERS], *more])


def _adds_something(entry: _Entry) -> bool:
    return bool(entry.origin or entry.label != entry.name or entry.wording not in ("", entry.label))


def _listed(entries: Sequence[_Entry]) -> Iterator[Block]:
    """The rows of a matrix stand under its heading, and their answers are given once if they share them."""
    headings = headings_of(entry.wording for entry in entries)
    for heading, group in itertools.groupby(entries, lambda entry: headings.get(entry.wording, "")):
        rows = list(group)
        if not heading or len(rows) == 1:
            yield from (_paragraph(entry, entry.wording, entry.answers) for entry in rows)
            continue
        shared = rows[0].answers if len({entry.answers for entry in rows}) == 1 else ""
        yield prose("“{heading}”", heading=heading) + _answers_said(shared)
        yield Bullets(tuple(_paragraph(e, row_part(e.wording, heading), "" if shared else e.answers) for e in rows))


def _paragraph(entry: _Entry, wording: str, answers: str) -> Paragraph:
    is_named = entry.name in (entry.label, entry.wording) or entry.label.endswith(f"({entry.name})")
    ending = ("" if is_named else " ({name})") + ("" if is_named and entry.label.endswith(_STOPS) else ".")
    text = prose("{label}" + ending, label=Span(entry.label, bold=True), name=entry.name)
    if wording.rstrip(".") not in ("", entry.label.rstrip(".")):
        text += prose("“{wording}”", wording=wording)
    return text + Paragraph((entry.origin,) * bool(entry.origin)) + _answers_said(answers)


def _answers_said(answers: str) -> Paragraph:
    return prose("*Answers*: {answers}." if answers else "", answers=answers.removesuffix("."))


def _sheet(entries: Sequence[_Entry]) -> Table:
    """The appendix as one table, since the workbook has no paragraphs."""
    columns = (
        texts("Label", (entry.label for entry in entries)),
        texts("Name", (entry.name for entry in entries)),
        texts("Wording", (entry.wording or entry.origin for entry in entries)),
        texts("Answers", (entry.answers for entry in entries)),
    )
    return Table("questions", "The questions, by their labels", columns, workbook_only=True)
