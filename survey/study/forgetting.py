"""Taking someone who has withdrawn out of every wave."""

from dataclasses import dataclass

from ...data.errors import InputError
from ...data.files import locked
from ...data.results import Result
from ...data.study import StudySource, own_study
from ..intake.panel import person_ids
from ..intake.pseudonyms import pseudonyms
from ..intake.reading import read_downloads, require_waves
from ..intake.withdrawals import add_withdrawals
from .study_file import StudyFile


@dataclass(frozen=True, eq=False)
class Forgotten(Result):
    """The `rows` that the person gave in each wave's download, which still holds them."""

    rows: dict[str, list[int]]


def forget(study: StudySource, person: str) -> Forgotten:
    """Leave a person out of every wave and later download, by her participant id, response id or pseudonym."""
    study = own_study(study)
    wanted = person.strip().casefold().partition("@email.prolific.")[0]
    with locked(study.folder):
        require_waves(downloads := read_downloads(study))
        people, named = set(), {}
        persons = {responses: person_ids(responses) for responses in downloads.responses}
        for responses in downloads.responses:
            names = (persons[responses], responses.ids, pseudonyms(responses))
            named[responses] = sum(column.str.casefold() == wanted for column in names) > 0
            people.update(persons[responses][named[responses]].dropna())
        hers = {responses: rows | persons[responses].isin(people) for responses, rows in named.items()}
        hers = {responses: rows for responses, rows in hers.items() if rows.any()}
        if not hers:
            raise InputError(f"{study.folder}: no participant id, response id or pseudonym is {person!r}.")
        if len(hers) > 1 and not people and not all(responses.identities.are_opaque for responses in hers):
            raise InputError(f"{study.folder}: several waves have a response {person!r}. Give her pseudonym instead.")
        own = [(name, responses.wave.name) for responses, rows in hers.items() for name in responses.ids[rows]]
        StudyFile.of(study).save()  # in the present format, which no release that ignores withdrawals opens
        add_withdrawals(study, [*own, *((participant, "") for participant in people)])
    return Forgotten({responses.wave.name: rows.index[rows].tolist() for responses, rows in hers.items()})
