"""`withdrawn.csv`: who has withdrawn from the study, whatever a later download says."""

import logging
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from operator import or_
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...data.errors import InputError
from ...data.files import take_permissions
from ...data.study import WITHDRAWN_FILE, Study
from ...data.study.conflicts import merge_by_rows, refuse_conflicted_copies
from ..codebook import CODING_FILES
from ..csv_files import read_csv, write_csv
from ..platforms.prolific.submissions import Submissions, read_submissions
from ..questionnaire.record import record_file
from .identities import recognise
from .panel import ids_before, person_ids
from .pseudonyms import PSEUDONYM, pseudonyms
from .responses import Responses, stored_responses

_log = logging.getLogger(__name__)


class Withdrawal(NamedTuple):
    """A participant's id, a response's id with its `wave` by the name of the wave's folder, or a response's start."""

    id: str
    wave: str = ""


Download = Responses | Submissions
_SAVED_AS = {".xlsx", ".xlsm", ".xls", ".ods", ".numbers", ".tsv", ".txt"}
_START = "started-"
_STARTED = {"min": f"{_START}%Y%m%d-%H%M", "s": f"{_START}%Y%m%d-%H%M%S"}
"""A start to the minute or to the second, in a form that no spreadsheet respells."""


def add_withdrawals(study: Study, more: Iterable[Withdrawal], erased: Collection[Withdrawal] = ()) -> None:
    """The `erased` ones need match no row of a download."""
    before = _lines(study)
    merge_by_rows(study.folder, [WITHDRAWN_FILE])
    lines = pd.concat([before, pd.DataFrame(sorted(set(more).difference(_withdrawals(before))))]).fillna("")
    lines["erased"] = [
        "yes" if each in erased else own for each, own in zip(_withdrawals(lines), lines["erased"], strict=True)
    ]
    if len(lines) > len(before) or erased:
        is_new = not (file := study.folder / WITHDRAWN_FILE).exists()
        write_csv(file, lines)
        if is_new:
            take_permissions(file, of=study.file)


def _lines(study: Study) -> pd.DataFrame:
    refuse_conflicted_copies(study.folder, [WITHDRAWN_FILE], any_ending=True)
    file = study.folder / WITHDRAWN_FILE
    for other in sorted(study.folder.iterdir()):
        if other.stem.casefold().startswith(file.stem) and other.suffix.casefold() in _SAVED_AS:
            raise InputError(
                f"{other}: only {file.name} is read, so whoever is listed here would be analysed. Save its rows in "
                f"{file.name}, and then delete it or move it out of the study."
            )
    if not file.exists():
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
    if typed := {each: each.id for each in withdrawn if PSEUDONYM.fullmatch(each.id)}:
        yield pseudonyms(download), typed


def _names(responses: Responses) -> set[str]:
    """A wave goes by its folder's name, and by its own unless that is the name of another folder."""
    folder, name = responses.folder, responses.wave.name
    return {folder.name.casefold(), (folder.name if folder.with_name(name).is_dir() else name).casefold()}


def withdrawn_rows(download: Download, withdrawn: Collection[Withdrawal]) -> pd.Series:
    rows = reduce(or_, (ids.isin(list(own.values())) for ids, own in _ids(download, withdrawn)))
    return rows | _begun_then(download, withdrawn) if isinstance(download, Responses) else rows


def starts_of(responses: Responses, rows: pd.Series) -> set[Withdrawal]:
    """These rows' start times, where unique. They identify a response whose id is made from answers, and may change.

    A minute holds where Excel drops the seconds. Others may yet begin in the last one.
    """
    found = set()
    for starts in () if responses.identities.id_column else responses.identities.start_readings:
        minutes = starts.dt.floor("min")
        has_own_minute = ~minutes.duplicated(keep=False) & (minutes < minutes.max())
        has_own_second = ~starts.duplicated(keep=False) & starts.notna() & starts.dt.second.any()
        found |= {*starts[rows & has_own_minute].dt.strftime(_STARTED["min"])}
        found |= {*starts[rows & has_own_second & ~has_own_minute].dt.strftime(_STARTED["s"])}
    return set(map(Withdrawal, found))


def _begun_then(responses: Responses, withdrawn: Collection[Withdrawal]) -> pd.Series:
    """The rows that alone have a withdrawn start."""
    rows = pd.Series(False, responses.ids.index)
    listed = [each.id for each in withdrawn if not each.wave and each.id.startswith(_START)]
    for starts in responses.identities.start_readings if listed and not responses.identities.id_column else ():
        for form in _STARTED.values() if starts.dt.second.any() else [_STARTED["min"]]:
            rows |= (spelt := starts.dt.strftime(form)).isin(listed) & ~spelt.duplicated(keep=False)
    return rows


def erased_ids(responses: Responses, withdrawn: Collection[Withdrawal]) -> set[str]:
    """The ids of a wave's withdrawn responses that its download no longer has."""
    names = _names(responses)
    listed = {each.id for each in withdrawn if each.wave.casefold() in names}
    return listed.difference(responses.ids) if listed else listed


def withdrawn_before(
    responses: Responses, earlier: Sequence[Responses], withdrawn: Collection[Withdrawal]
) -> pd.Series:
    """The rows of a cumulative download that were withdrawn from an earlier wave, under whatever id."""
    rows = pd.Series(False, responses.ids.index)
    for before in earlier:
        gone, erased = before.ids[withdrawn_rows(before, withdrawn)], erased_ids(before, withdrawn)
        if len(gone) or erased:
            ids, own = ids_before(responses, before), responses.identities.own_ids
            rows[ids.index[ids.isin(gone)]] = True
            # Where that wave's rows have kept their ids, so has a row that was deleted from its file.
            rows |= own.isin(erased) & (2 * np.sum(own[ids.index] == ids) > len(ids))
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
            if record_file(each.folder, file).exists():
                wave = each.wave.model_copy(update={"export": str(file.absolute()), "prolific": ""})
                try:
                    yield file, stored_responses(each.study, each.settings, wave, None)
                except InputError as error:
                    _log.warning("%s may hold people who withdrew, and cannot be checked: %s", file, error)
            else:
                with suppress(InputError):  # it is no Prolific file either
                    yield file, read_submissions(file)


class TracedWithdrawals(NamedTuple):
    """Who has `withdrawn`, also under her id in a wave's present download, and the row of each `unmatched` line."""

    withdrawn: set[Withdrawal]
    unmatched: dict[Withdrawal, int]


def traced_withdrawals(study: Study, waves: Sequence[Responses]) -> TracedWithdrawals:
    """A line is unmatched if no download holds it, unless it is marked as `erased`."""
    lines = _lines(study)
    is_erased = lines["erased"].str.casefold().isin(["yes", "y", "true", "1", "x"])
    withdrawn, downloads = set(_withdrawals(lines)), downloads_in(waves)
    sought, present = set(withdrawn), {each.folder: each for each in waves}
    while sought and (file := next(downloads, None)):
        found = _held_in(download := file[1], sought)
        if isinstance(download, Responses) and download is not present[download.folder]:
            renamed = _ids_now(download, present[download.folder], found)
            withdrawn |= {Withdrawal(name, download.folder.name) for name in renamed}
            # An id that is made from answers changes with them, so she may be there under another.
            found -= {each for each in found if each.wave and not (download.identities.id_column or each.id in renamed)}
        sought -= found
    rows = zip(_withdrawals(lines[~is_erased]), lines.index[~is_erased], strict=True)
    _refuse_unknown_waves(study, waves, lines[is_erased])
    return TracedWithdrawals(withdrawn, {each: row for each, row in rows if each in sought})


def _refuse_unknown_waves(study: Study, waves: Sequence[Responses], erased: pd.DataFrame) -> None:
    """An erased line matches no download, so only its wave shows that a spreadsheet has changed it."""
    declared = waves[0].settings.wave if waves else ()
    known = {
        "",
        *(wave.name.casefold() for wave in declared),
        *(Path(wave.export).parent.name.casefold() for wave in declared),
    }
    known = known.union(*map(_names, waves))
    for row, wave in erased["wave"][~erased["wave"].str.casefold().isin(known)].items():
        raise InputError(
            f"{study.folder / WITHDRAWN_FILE}, row {row}: the study has no wave {wave!r}, so someone who withdrew may "
            "come back. A spreadsheet may have changed the name. Correct it, or delete the row if that wave is gone."
        )


def _held_in(download: Download, withdrawn: Collection[Withdrawal]) -> set[Withdrawal]:
    found = set()
    for ids, own in _ids(download, withdrawn):
        held = set(ids[ids.isin(list(own.values()))])
        found |= {each for each, name in own.items() if name in held}
    return found


def _ids_now(replaced: Responses, present: Responses, withdrawn: Collection[Withdrawal]) -> pd.Series:
    """By the id that a withdrawn response had in a download that was replaced by hand, the one that it has now."""
    before = recognise(replaced.identities, present.identities).ids if withdrawn else present.ids[:0]
    before = before[before.isin(replaced.ids[withdrawn_rows(replaced, withdrawn)])]
    return present.ids[before.index].set_axis(before.array)


def refuse_unmatched(study: Study, unmatched: Mapping[Withdrawal, int]) -> None:
    """Refuse a line of `withdrawn.csv` that matches nobody, since the person it meant would be analysed again."""
    for (name, wave), row in unmatched.items():
        place = f"wave {wave!r}" if wave else "the study"
        raise InputError(
            f"{study.folder / WITHDRAWN_FILE}, row {row}: {name!r} is nobody in {place}, "
            "so someone who withdrew may be back. A spreadsheet may have changed the id or the wave, as from 007 to "
            "7, or the wave's folder was renamed. Correct the row, or delete it if that wave is gone. "
            "If her answers have been deleted from all the "
            "downloads, write yes in its column `erased`. If you replaced the wave's file with one that still has "
            "her, write yes and then `survey forget` her again, by her id in that file."
        )
