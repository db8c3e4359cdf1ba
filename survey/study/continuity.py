"""Checking a new download against the study: is it the same survey, with the same questions and withdrawals?"""

import difflib
from collections.abc import Collection

import pandas as pd

from ...data.errors import InputError, listing
from ..intake.identities import Identities
from ..intake.responses import Responses
from ..intake.withdrawals import Withdrawal, erased_ids
from ..platforms.prolific import is_demographic

_LEAST_LIKENESS = 0.6


def refuse_other_survey(last: Responses, now: Responses) -> None:
    spoken_of = {*now.settings.question, *now.settings.named} - now.wave.columns.keys()
    asked = [name for name, column in last.sources.columns.items() if name in spoken_of and not is_demographic(column)]
    if 2 * len(lost := [name for name in asked if name not in now.sources.columns]) > len(asked):
        raise InputError(
            f"{now.export.source}: has no column for {listing(lost, 5)}. If it is another survey, start a study for it "
            "with `altruism init DIR --from EXPORT`; if its columns were renamed, list their names as each `column`."
        )


def refuse_lost_columns(before: Responses, now: Responses) -> None:
    """A wave's later download must have all that the settings need of it."""
    spoken_of = {*now.settings.question, *now.settings.named}
    if lost := [name for name in before.sources.columns if name in spoken_of and name not in now.sources.columns]:
        raise InputError(
            f"{now.export.source}: lacks {listing(lost, 3)}, which wave {before.wave.name!r} has and study.toml names. "
            "R or a spreadsheet may have renamed its columns. Add the file as it was downloaded, or take those "
            "questions out of study.toml."
        )


def refuse_forgotten_revocations(before: Responses, now: Responses) -> None:
    if not (before.submissions and now.submissions):
        return
    rows = now.submissions.rows
    if forgotten := before.submissions.revoked.difference(rows["participant"][rows["revoked"]]):
        raise InputError(
            f"{now.submissions.source}: does not show {len(forgotten):,} of the revocations of consent that wave "
            f"{now.wave.name!r} already has, so it is older or partial. Download it again from Prolific."
        )


def refuse_returned_rows(
    before: Responses, now: Identities, recognised: pd.Series, withdrawn: Collection[Withdrawal]
) -> None:
    """With no ids or times, someone who was deleted is known only by her exact answers, or else by her place."""
    erased = erased_ids(before, withdrawn)
    if now.id_column or now.start_readings or not erased or erased <= set(now.own_ids):
        return
    rows = now.own_ids.loc[recognised.index.min() : recognised.index.max()].drop(recognised.index)
    if len(strangers := rows.index[~rows.isin(erased)]):
        raise InputError(
            f"{now.export.source}, row {strangers[0]}: is new, yet stands among the earlier responses of wave "
            f"{before.wave.name!r}, from which someone who withdrew was deleted. If it is hers, delete it from this "
            "file. If not, move the new rows to the end."
        )


def reworded_questions(last: Responses, now: Responses) -> list[str]:
    """A note on each question whose wording changed, or an error if it now looks like another question."""
    notes = []
    for name in (name for name in now.sources.columns if name in last.sources.columns):
        old, new = last.decision(name).text, now.decision(name).text
        if not (old and new) or old.casefold() == new.casefold():
            continue
        change = f"{name} now reads {new!r}; in wave {last.wave.name!r} it read {old!r}."
        # Older exports cut long wordings short.
        shortest = min(len(old), len(new)) if "..." in old + new else None
        likeness = difflib.SequenceMatcher(None, old[:shortest].casefold(), new[:shortest].casefold()).ratio()
        if likeness < _LEAST_LIKENESS and name not in now.wave.columns and now.settings.compares(name):
            raise InputError(
                f"{now.export.source}: {change} First declare the wave in study.toml, as [[survey.wave]] with "
                f'name = "{now.wave.name}" and columns = {{ "{name}" = "COLUMN" }}, where COLUMN is the one that '
                'holds the question now, or "" if none does.'
            )
        notes.append(change)
    return notes
