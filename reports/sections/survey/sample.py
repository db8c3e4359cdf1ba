"""Who is in the wave, who was dropped, and what such a sample can show."""

from itertools import compress

import pandas as pd

from ....data.document import (
    COUNT,
    DATE,
    DURATION,
    Block,
    Paragraph,
    Reference,
    Table,
    clauses,
    numbers,
    plural,
    prose,
    series,
    texts,
)
from ....survey.estimates.analyses.wording import generated_waves
from ....survey.estimates.sources.repeated import RepeatedVariables
from ....survey.estimates.survey import Survey
from ....survey.intake.wave import Wave, held_back


def sample_blocks(survey: Survey) -> list[Block]:
    wave = survey.wave
    method = prose(
        "Every share is of the people who answered the question, and its interval, where given, is Wilson's at 95%. "
        "Those who skipped a question or were not shown it are counted apart."
    )
    return [
        _who(wave) + _time(wave) + _matching(wave) + _gaps(wave),
        prose("{consent}", consent=wave.consent),
        _flow_table(survey),
        *_logs(survey),
        method,
    ]


def _who(wave: Wave) -> Paragraph:
    downloaded, analysed = wave.flow["remaining"].iloc[0], len(wave.respondents)
    when = Paragraph()
    if wave.fieldwork:
        first, last = (DATE(day.toordinal()) for day in wave.fieldwork)
        when = prose(
            ", collected on {first_day}," if first == last else ", collected from {first_day} to {last_day},",
            first_day=first,
            last_day=last,
        )
    reasons = [
        prose("{count} as “{step}”", count=COUNT(count, f"dropped_{step}"), step=step)
        for step, count in wave.flow[["step", "dropped"]].to_numpy()
        if count
    ]
    return prose(
        "Wave {name}{when} has {respondents} {people}. Of {downloaded} {rows} downloaded, the exclusion rules dropped "
        "{excluded} ({reasons}{table}).",
        reasons=prose("{each}; ", each=clauses(reasons, ", ".join)) if reasons else "",
        name=wave.name,
        when=when,
        respondents=COUNT(analysed),
        people=plural(analysed, "respondent"),
        downloaded=COUNT(downloaded),
        rows=plural(downloaded, "row"),
        excluded=COUNT(downloaded - analysed),
        table=Reference("flow"),
    )


def _time(wave: Wave) -> Paragraph:
    if wave.seconds.isna().all():
        return Paragraph()
    return prose(
        "The mean completion time was {mean_time} ({units}) and the median {median_time}.",
        mean_time=DURATION(wave.seconds.mean()),
        median_time=DURATION(wave.seconds.median()),
        units="minutes and seconds" if round(wave.seconds.mean()) < 3600 else "hours, minutes and seconds",
    )


def _matching(wave: Wave) -> Paragraph:
    if wave.unmatched.empty:
        return Paragraph()
    only_survey = int((wave.unmatched["only_in"] == "survey export").sum())
    only_prolific = len(wave.unmatched) - only_survey
    mismatches = [
        prose(
            "{not_on_prolific} {had} no match in Prolific's file",
            not_on_prolific=COUNT(only_survey),
            had=plural(only_survey, "response had", "responses had"),
        ),
        prose(
            "{without_response} Prolific {had} no response",
            without_response=COUNT(only_prolific),
            had=plural(only_prolific, "submission had", "submissions had"),
        ),
    ]
    return prose("Before exclusions, {found}.", found=clauses(compress(mismatches, [only_survey, only_prolific])))


def _gaps(wave: Wave) -> Paragraph:
    text = (
        prose("The wave lacks {names}, so results that need them are left out.", names=series(wave.not_asked))
        if wave.not_asked
        else Paragraph()
    )
    if wave.unchecked:
        text += prose("Nobody could be checked against the rules on {names}.", names=series(wave.unchecked))
    for name, (count, reason, _) in wave.gaps.items():
        line = "Respondents who have no {name}, as {reason}: {count}."
        text += prose(line, name=name, reason=reason, count=COUNT(count, f"{name}_gap"))
    for name, count in wave.invalid.items():
        text += prose(
            "In {name}, {count} {answers} outside the valid range, and left out.",
            name=name,
            count=COUNT(count, f"{name}_invalid"),
            answers=plural(count, "answer was", "answers were"),
        )
    return text


def _flow_table(survey: Survey) -> Table:
    several = len(survey.waves) > 1
    flow = pd.concat([wave.flow.assign(wave=wave.name) for wave in survey.waves], ignore_index=True)
    is_rule, is_checked = flow["step"] != "downloaded", flow["note"] == ""
    steps = flow["step"].where(is_checked, flow["step"] + " (" + flow["note"] + ")")
    columns = (
        *([texts("Wave", flow["wave"].where(~is_rule, ""))] if several else []),
        texts("Step", (step[0].upper() + step[1:] for step in steps)),
        numbers("Flagged", flow["flagged"].where(is_rule & is_checked), COUNT),
        numbers("Dropped", flow["dropped"].where(is_rule & is_checked), COUNT),
        numbers("Remaining", flow["remaining"], COUNT),
    )
    note = prose("Base: every row of the export. A row that several rules flag is dropped by the first of them.")
    if any(rule.keep_if for rule in survey.variables.settings.exclude.rule):
        note += prose("Someone who was out before she reached a check does not count as failing it.")
    # Said under a table, so that the workbook says it too.
    if lacking := held_back(survey.wave.released, survey.wave.withheld):
        note += prose("{lacking}", lacking=lacking)
    note += generated_waves(survey.history)
    return Table("flow", "From rows downloaded to rows analysed" + " (unweighted)" * survey.is_weighted, columns, note)


def _logs(survey: Survey) -> list[Block]:
    """Tables that list the downloads' rows, for checking against those files. They hold no participant id."""
    logs: list[Block] = []
    for key, caption, frames in (
        ("dropped_rows", "Dropped rows and their reasons", [wave.excluded for wave in survey.waves]),
        ("unmatched_rows", "Rows in only one of the two files", [wave.unmatched for wave in survey.waves]),
    ):
        rows = pd.concat([frame.assign(wave=wave.name) for frame, wave in zip(frames, survey.waves, strict=True)])
        columns = tuple(
            numbers("Row", rows[name], COUNT)
            if name == "row"
            else texts(name.replace("_", " ").capitalize(), rows[name])
            for name in ["wave", *frames[0].columns]
        )
        note = prose("Rows are numbered as a spreadsheet shows the downloaded file.")
        logs += (
            [Table(key, caption + " (unweighted)" * survey.is_weighted, columns, note, workbook_only=True)]
            if len(rows)
            else []
        )
    return logs


def limits(survey: Survey) -> Paragraph:
    variables = survey.variables
    arms = [variables.quoted(name) for name in survey.wave.assigned]
    within = [name for own in variables.settings.repeated.values() for name in own.randomised]
    repeated = (rows for result in survey.results if isinstance(rows := result.variables, RepeatedVariables))
    groups = {name for own in variables.settings.repeated.values() for name in own.groups}
    within += [name for rows in repeated for name in rows.within if name in groups and rows.is_randomised(name)]
    arms += [variables.quoted(name) for name in dict.fromkeys(within)]
    text = prose(
        "The answers are self-reported. The intervals and tests treat the respondents as a random sample, so they "
        "cover chance and not who chose to take part; a comparison between groups{others} shows association, "
        "not cause.",
        others=f" other than those of {series(arms)}" if arms else "",
    )
    if survey.is_weighted:
        text += prose("Weighting corrects only for what the weights were made from, and the tests take them as given.")
    if len(survey.waves) > 1 and survey.variables.settings.panel:
        text += prose("A change is that of the people who came back, who may differ from those who did not.")
    elif len(survey.waves) > 1 and not survey.variables.settings.exclude.earlier_waves:
        text += prose("People could take several waves, which the comparison between waves does not allow for.")
    return text
