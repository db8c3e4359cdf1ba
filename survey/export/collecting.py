"""From waves to one data set: a row for each respondent, or for each person of a panel."""

import dataclasses
from collections.abc import Collection, Iterator, Mapping, Sequence

import pandas as pd

from ...data.errors import find_name, slug
from ...data.tables import distinct_names
from ..answer_list import known_scores
from ..coding.store.coded import CodedWave, codes_by_respondent
from ..estimates.sources.waves import WaveVariables
from ..estimates.variables.variates import variate_of
from ..intake.wave import Wave
from ..kinds import Kind
from ..question import Question
from .dataset import Dataset
from .long_rows import in_long_rows
from .variable import Variable


def collected(waves: Sequence[WaveVariables], wide: bool, long: str = "") -> Dataset:
    """`long` names the repeated measures that give the rows, if any."""
    generated = any(each.wave.generated for each in waves)
    parts = {each.wave.name: _of_wave(each, generated) for each in waves}
    for each in waves if long else ():
        declared = each.settings.repeated
        settings = declared[find_name("set of repeated measures", long, declared, str(each.coding.study.file))]
        parts[each.wave.name] = in_long_rows(parts[each.wave.name], each, settings)
    variables: dict[str, Variable] = {}
    for part in parts.values():
        variables |= {name: variables.get(name, own).joined(own) for name, own in part.variables.items()}
    scores = {name: _score_variable(own, variables) for name, own in variables.items() if own.needs_score_column}
    parts = {name: _with_scores(part, scores) for name, part in parts.items()}
    # Each score follows its question.
    variables = {each.name: each for name, own in variables.items() for each in (own, scores.get(name)) if each}
    whole = _side_by_side(parts, variables) if wide else _stacked(list(parts.values()), variables)
    # Whoever missed a wave, or took one that lacked a question, was not shown it.
    return dataclasses.replace(whole, shown=whole.shown.eq(True))


def _of_wave(each: WaveVariables, generated: bool) -> Dataset:
    wave, variables, columns = each.wave, {}, {}
    for variable, values in [*_about(each, generated), *_answers(wave, each.weight_column), *_codes(each.coding)]:
        while variable.name in columns:
            variable = dataclasses.replace(variable, name=f"{variable.name}_")
        variables[variable.name], columns[variable.name] = variable, values
    shown = {name: wave.shown[variable.question] for name, variable in variables.items() if variable.question}
    return Dataset(pd.DataFrame(columns, wave.respondents), pd.DataFrame(shown, wave.respondents), variables)


def _score_variable(variable: Variable, taken: Collection[str]) -> Variable:
    name = f"{variable.name}_score"
    while name in taken:
        name += "_"
    return Variable(name, f"Score: {variable.label}", "number", repeats_codes=variable.codes_are_scores)


def _with_scores(wave: Dataset, scores: Mapping[str, Variable]) -> Dataset:
    """Each wave has its own scores, so one whose list is not known has none."""
    if not scores:
        return wave
    columns = {}
    for name, variable in wave.variables.items():
        columns[name] = wave.data[name]
        if name in scores:
            columns[scores[name].name] = wave.data[name].map(variable.scores).astype(float)
    return dataclasses.replace(wave, data=pd.DataFrame(columns, copy=False))


def _stacked(parts: Sequence[Dataset], variables: Mapping[str, Variable]) -> Dataset:
    data = pd.concat([part.data for part in parts], ignore_index=True)
    return Dataset(data, pd.concat([part.shown for part in parts], ignore_index=True), variables)


def _side_by_side(waves: Mapping[str, Dataset], variables: Mapping[str, Variable]) -> Dataset:
    """A row for each person, with each wave's columns under names that end in the wave's."""
    described, frames, shown = {"person": variables["person"]}, [], []
    for wave, part in waves.items():
        frame = part.data.set_index("person").drop(columns="wave")
        names = distinct_names([*described, *(f"{name}_{slug(wave)}" for name in frame.columns)])[len(described) :]
        renamed = dict(zip(frame.columns, names, strict=True))
        for old, name in renamed.items():
            label = f"{variables[old].label} (wave {wave})"
            described[name] = dataclasses.replace(variables[old], name=name, label=label)
        frames.append(frame.rename(columns=renamed))
        shown.append(part.shown.set_axis(frame.index).rename(columns=renamed))
    data = pd.concat(frames, axis="columns").copy()
    return Dataset(
        data.reset_index(), pd.concat(shown, axis="columns").reindex(data.index).reset_index(drop=True), described
    )


def _about(variables: WaveVariables, generated: bool) -> Iterator[tuple[Variable, object]]:
    wave = variables.wave
    if wave.persons is not None:
        yield Variable("person", "Panel key, the same in every wave", "text"), wave.persons
    yield Variable("respondent", "Pseudonym", "text"), wave.respondents
    yield Variable("wave", "Wave", "choice", (wave.name,)), wave.name
    if generated:
        source = "generated sample data" if wave.generated else "real"
        yield Variable("source", "Where the row comes from", "choice", (source,)), source
    yield Variable("seconds", "Completion time in seconds", "number"), wave.seconds
    if variables.weighting:
        label = "Weight, as supplied" if variables.weight_column else "Raking weight, 1 on average in each wave"
        yield Variable("weight", label, "number"), variables.weighting.weights


def _answers(wave: Wave, weight_column: str) -> Iterator[tuple[Variable, object]]:
    for name, question in wave.questions.items():
        if not wave.lets_out(name) or name == weight_column:
            continue
        if question.kind.has_ticks:
            positions, distinct = wave.answers[name].array.factorize()
            boxes = variate_of(dataclasses.replace(question, apart=()), list(distinct), positions)
            for choice in boxes.choices:
                yield (
                    Variable(f"{name}_{slug(choice)}", f"{question.text} - {choice}", "0/1", question=name),
                    pd.array(boxes.gave(choice), "Int8"),
                )
        else:
            yield _variable(question), wave.answers[name]
        # A blank alone cannot tell a skipped question from one that was never shown.
        if (wave.shown[name] != wave.answers[name].notna()).any() and not wave.shown[name].all():
            yield Variable(f"{name}_shown", f"Was shown: {question.text}", "0/1"), wave.shown[name].astype("Int8")


def _variable(question: Question) -> Variable:
    name, listed = question.name, question.answer_list
    if not question.has_choices:
        kind = "number" if question.kind.is_number else "text"
        return Variable(name, question.text, kind, question=name, may_hold_codes=bool(listed and listed.is_draft))
    scores = known_scores(listed)
    ordered = bool(scores or (listed and question.kind is not Kind.SINGLE))
    return Variable(name, question.text, "choice", question.choices, question.codes, ordered, name, scores)


def _codes(coded: CodedWave) -> Iterator[tuple[Variable, object]]:
    codes = codes_by_respondent(coded)
    for question, code in codes.columns.tolist():
        label = f"Code: {coded.codebook.find(code).label} ({coded.wave.questions[question].text})"
        yield Variable(f"{question}_{code}", label, "0/1"), codes[question, code].astype("Int8")
