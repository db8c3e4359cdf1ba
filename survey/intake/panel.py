"""Knowing the same person in several waves."""

from collections.abc import Sequence

import pandas as pd

from ...data.errors import InputError
from .identities import recognise
from .pseudonyms import pseudonyms
from .responses import Responses

_FEWEST_FOR_A_PANEL = 5


def person_ids(responses: Responses) -> pd.Series:
    """Who gave each response: her participant id, or in a panel without those the export's own id."""
    identities = responses.identities
    if responses.participants.notna().any() or not responses.settings.panel or responses.ids.empty:
        return responses.participants
    if identities.id_column is None or identities.are_opaque:
        raise InputError(
            f"{responses.export.source}: has no column that identifies people, which `panel = true` needs. "
            "In study.toml, name it as `participant` under [survey]."
        )
    ids = responses.export.cells.series(identities.id_column).str.casefold()
    return ids.mask(ids == "")


def person_keys(waves: Sequence[Responses]) -> pd.Series:
    """Each person's key, by her id: the pseudonym of her first response, so that nobody can compute it from the id."""
    keys = pd.concat([pseudonyms(wave)[wave.real].set_axis(person_ids(wave)[wave.real]) for wave in waves])
    return keys[keys.index.notna() & ~keys.index.duplicated()]


def came_before(responses: Responses, earlier: Sequence[Responses]) -> pd.Series:
    """The rows of participants who began an earlier wave."""
    return responses.participants.isin(pd.concat([wave.participants[wave.real] for wave in earlier]).dropna())


def carried_over(responses: Responses, earlier: Sequence[Responses]) -> pd.Series:
    """The earlier waves' own rows in a cumulative download."""
    rows = [row for before in earlier for row in ids_before(responses, before).index]
    return pd.Series(responses.ids.index.isin(rows), responses.ids.index)


def ids_before(responses: Responses, before: Responses) -> pd.Series:
    """For each row that is certainly one of an earlier wave's, its id there."""
    then, now = before.identities, responses.identities
    # In a panel without times, the same id with the same answers may be someone who has not changed her mind.
    may_match = then.are_opaque or (then.start_readings and now.start_readings) or not responses.settings.panel
    return found.ids if may_match and (found := recognise(then, now)).certain else now.ids[:0]


def panel_doubt(responses: Responses, earlier: Sequence[Responses]) -> str:
    """Ask for the `panel` setting where a guess would drop most of a wave or count its people twice."""
    if responses.settings.panel is not None or not earlier:
        return ""
    returning = came_before(responses, earlier) & responses.real
    if returning.sum() < _FEWEST_FOR_A_PANEL:
        return ""
    new_rows = ~carried_over(responses, earlier) & responses.real
    again, size = int((returning & new_rows).sum()), int(new_rows.sum())
    if again < _FEWEST_FOR_A_PANEL or 2 * again <= size:
        return ""
    return (
        f"{again:,} of its {size:,} responses come from people who took an earlier wave. In study.toml, under "
        "[survey], set `panel = true` to follow them from wave to wave, or `panel = false` if that was not intended."
    )
