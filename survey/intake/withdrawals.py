"""`withdrawn.csv`: who has withdrawn from the study, whatever a later download says."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import reduce
from operator import or_
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ...data.errors import InputError
from ...data.study import WITHDRAWN_FILE, Study
from ...data.study.conflicts import merge_by_rows, refuse_conflicted_copies
from ..codebook import CODING_FILES
from ..csv_files import read_csv, write_csv
from ..platforms.prolific.submissions import Submissions, read_submissions
from ..questionnaire.record import record_file
from .panel import ids_before, person_ids
from .responses import Responses, stored_responses


class Withdrawal(NamedTuple):
    """A participant's id, or a response's id with its `wave`, by the name of the wave's folder."""

    id: str
    wave: str = ""


Download = Responses | Submissions


def read_withdrawals(study: Study) -> set[Withdrawal]:
    return set(_withdrawals(_lines(study)))


def add_withdrawals(study: Study, more: Iterable[Withdrawal]) -> None:
    lines = _lines(study)
    merge_by_rows(study.folder, [WITHDRAWN_FILE])
    if new := sorted(set(more).difference(_withdrawals(lines))):
        write_csv(study.folder / WITHDRAWN_FILE, pd.concat([lines, pd.DataFrame(new)]).fillna(""))


def _lines(study: Study) -> pd.DataFrame:
    refuse_conflicted_copies(study.folder, [WITHDRAWN_FILE], any_ending=True)
    if not (file := study.folder / WITHDRAWN_FILE).exists():
        return pd.DataFrame(columns=["id", "wave", "erased"], dtype="str")
    lines = read_csv(file, {"id": (), "wave": ()}, {"erased": ()}).frame()
    return lines.assign(erased=lines.get("erased", ""))


def _withdrawals(lines: pd.DataFrame) -> list[Withdrawal]:
    return list(map(Withdrawal, lines["id"], lines["wave"]))


def _ids(download: Download, withdrawn: Collection[Withdrawal]) -> Iterator[tuple[pd.Series, dict[Withdrawal, str]]]:
    """Each of a download's columns of ids, with what each withdrawal would be in it."""
    people = {each: each.id.casefold() for each in withdrawn if not each.wave}
    if isinstance(download, Submissions):
        yield download.rows["participant"], people
        return
    yield person_ids(download), people
    # Qualtrics' ids are random, so they need no wave. Others, such as 1, 2, 3, recur in every wave.
    anywhere, names = download.identities.are_opaque, {"", *_names(download)}
    yield download.ids, {each: each.id for each in withdrawn if anywhere or each.wave.casefold() in names}


def _names(responses: Responses) -> set[str]:
    """A wave goes by its folder's name, and by its own unless that is the name of another folder."""
    folder, name = responses.folder, responses.wave.name
    return {folder.name.casefold(), (folder.name if folder.with_name(name).is_dir() else name).casefold()}


def withdrawn_rows(download: Download, withdrawn: Collection[Withdrawal]) -> pd.Series:
    return reduce(or_, (ids.isin(list(own.values())) for ids, own in _ids(download, withdrawn)))


def withdrawn_before(
    responses: Responses, earlier: Sequence[Responses], withdrawn: Collection[Withdrawal]
) -> pd.Series:
    """The rows of a cumulative download that were withdrawn from an earlier wave, under whatever id."""
    rows = pd.Series(False, responses.ids.index)
    for before in earlier:
        if len(gone := before.ids[withdrawn_rows(before, withdrawn)]):
            ids = ids_before(responses, before)
            rows[ids.index[ids.isin(gone)]] = True
    return rows


def downloads_in(waves: Sequence[Responses]) -> Iterator[tuple[Path, Download]]:
    """Every download that the study keeps: those in use, and then those that later ones have replaced."""
    in_use = {each.study.path(each.wave.export): each for each in waves}
    in_use |= {each.study.path(each.wave.prolific): each.submissions for each in waves if each.submissions}
    yield from in_use.items()
    for each in waves:
        for file in sorted(each.folder.glob("[!.]*")):
            if file in in_use or file.name in CODING_FILES or file.name.endswith(".columns.json"):
                continue
            with suppress(InputError):  # it is neither an export nor a Prolific file
                if record_file(each.folder, file).exists():
                    wave = each.wave.model_copy(update={"export": str(file), "prolific": ""})
                    yield file, stored_responses(each.study, each.settings, wave, None)
                else:
                    yield file, read_submissions(file)


def unmatched_lines(study: Study, waves: Sequence[Responses]) -> dict[Withdrawal, int]:
    """The withdrawals that no download holds and that are not marked as `erased`, each with its row."""
    lines = _lines(study)
    lines = lines[~lines["erased"].str.casefold().isin(["yes", "y", "true", "1", "x"])]
    unmatched, downloads = dict(zip(_withdrawals(lines), lines.index, strict=True)), downloads_in(waves)
    while unmatched and (file := next(downloads, None)):
        for ids, own in _ids(file[1], unmatched):
            found = set(ids[ids.isin(list(own.values()))])
            unmatched = {each: row for each, row in unmatched.items() if own.get(each) not in found}
    return unmatched


def refuse_unmatched(study: Study, waves: Sequence[Responses]) -> None:
    """A line that has lost its meaning would bring somebody back."""
    for (name, wave), row in unmatched_lines(study, waves).items():
        place = f"wave {wave!r}" if wave else "the study"
        raise InputError(
            f"{study.folder / WITHDRAWN_FILE}, row {row}: {name!r} is nobody in {place}, "
            "so someone who withdrew may be back. A spreadsheet may have changed the id or the wave, as from 007 to "
            "7, or the wave's folder was renamed. Correct the row. If her answers have been deleted from all the "
            "downloads, write yes in its column `erased`."
        )
