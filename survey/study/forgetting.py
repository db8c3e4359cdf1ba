"""Taking someone who has withdrawn out of every wave."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from pathlib import Path

import pandas as pd

from ...data.errors import InputError
from ...data.files import locked
from ...data.results import Result
from ...data.study import Study, StudySource, own_study
from ..coding.store.erasing import copies_holding, erase_coding
from ..coding.store.quotes import remove_quotes
from ..intake.panel import ids_before, person_ids
from ..intake.pseudonyms import pseudonyms
from ..intake.reading import read_downloads, require_waves
from ..intake.responses import Responses
from ..intake.withdrawals import Withdrawal, add_withdrawals, downloads_in, starts_of, withdrawn_rows
from .study_file import StudyFile


@dataclass(frozen=True, eq=False)
class Forgotten(Result):
    """The `rows` that the person gave in each wave, and the study's files from which she was `erased`.

    The `downloads`, and the analyst's `copies` of coding files, still hold her, each in the rows that it maps to.
    """

    rows: dict[str, list[int]]
    erased: tuple[Path, ...]
    downloads: dict[Path, list[int]]
    copies: dict[Path, list[int]]


def forget(study: StudySource, person: str) -> Forgotten:
    """Leave a person out of every wave and later download, and delete her quotes and all coding of her answers.

    Args:
        study: See `altruism.survey`.
        person: Her participant id, submission id, response id or pseudonym.

    Returns:
        A `Forgotten`, with the files from which she was `erased`, and the `downloads` and `copies` that still hold her.

    Example:
        >>> list(forget(init_study("study"), "R_generated000005").rows)
        ['2025-05']
    """
    study = own_study(study)
    wanted = person.strip().casefold().partition("@email.prolific.")[0]
    with locked(study.folder):
        require_waves(downloads := read_downloads(study))
        people, named = set(), {}
        persons = {responses: person_ids(responses) for responses in downloads.responses}
        for responses in downloads.responses:
            if responses.submissions:
                submitted = responses.submissions.rows
                people.update(submitted["participant"][submitted["submission"].str.casefold() == wanted])
            names = (persons[responses], responses.ids, pseudonyms(responses))
            named[responses] = sum(column.str.casefold() == wanted for column in names) > 0
            people.update(persons[responses][named[responses]].dropna())
        people.discard("")
        hers = {responses: rows | persons[responses].isin(people) for responses, rows in named.items()}
        hers = {responses: rows for responses, rows in hers.items() if rows.any()}
        if not hers:
            raise InputError(f"{study.folder}: no participant id, response id or pseudonym is {person!r}.")
        if len(hers) > 1 and not people and not all(responses.identities.are_opaque for responses in hers):
            raise InputError(f"{study.folder}: several waves have a response {person!r}. Give her pseudonym instead.")
        hers = _with_copies(hers, downloads.responses)
        withdrawn = {Withdrawal(name, each.folder.name) for each, rows in hers.items() for name in each.ids[rows]}
        withdrawn |= set(map(Withdrawal, people))
        StudyFile.of(study).save()  # in the present format, which no release that ignores withdrawals opens
        starts = set().union(*(starts_of(each, rows) for each, rows in hers.items()))
        add_withdrawals(study, withdrawn | starts, erased=starts)
        held = [(file, each, withdrawn_rows(each, withdrawn)) for file, each in downloads_in(downloads.responses)]
        erased = _erase(study, [(each, rows) for _, each, rows in held if isinstance(each, Responses)])
    return Forgotten(
        {responses.wave.name: rows.index[rows].tolist() for responses, rows in hers.items()},
        erased,
        {file: rows.index[rows].tolist() for file, _, rows in held if rows.any()},
        dict(chain(*(copies_holding(each.folder, set(each.ids[rows])) for each, rows in hers.items()))),
    )


def _with_copies(hers: dict[Responses, pd.Series], waves: Sequence[Responses]) -> dict[Responses, pd.Series]:
    """A cumulative download holds an earlier wave's rows again, and may give them other ids."""
    rows = {wave: hers.get(wave, pd.Series(False, wave.ids.index)).copy() for wave in waves}
    copies = [(before, later, ids_before(later, before)) for before, later in combinations(waves, 2)]
    for before, later, ids in copies:
        rows[before] |= before.ids.isin(ids[rows[later][ids.index]])
    for before, later, ids in copies:
        rows[later][ids.index[ids.isin(before.ids[rows[before]])]] = True
    return {wave: own for wave, own in rows.items() if own.any()}


def _erase(study: Study, exports: list[tuple[Responses, pd.Series]]) -> tuple[Path, ...]:
    """Delete what the study keeps about these rows of its exports, and return the files that changed."""
    names = {name for responses, rows in exports for name in pseudonyms(responses)[rows]}
    quoted = [study.file] if remove_quotes(study, lambda quote: quote.respondent in names) else []
    coded = (erase_coding(study, each.folder, set(each.ids[rows])) for each, rows in exports if rows.any())
    return tuple(chain(quoted, *coded))
