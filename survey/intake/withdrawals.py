"""`withdrawn.csv`: who has withdrawn from the study, whatever a later download says."""

import csv
import io
from collections.abc import Iterable

from ...data.files import write_bytes
from ...data.study import WITHDRAWN_FILE, Study
from ...data.tables import read_table

Withdrawal = tuple[str, str]
"""A participant's id with "", or a response's id with the name of its wave."""


def read_withdrawals(study: Study) -> set[Withdrawal]:
    if not (file := study.folder / WITHDRAWN_FILE).exists():
        return set()
    rows = read_table(file, {"id": (), "wave": ()}).frame()
    return set(zip(rows["id"], rows["wave"], strict=True))


def add_withdrawals(study: Study, more: Iterable[Withdrawal]) -> None:
    known = read_withdrawals(study)
    if (everyone := known.union(more)) != known:
        csv.writer(text := io.StringIO(), lineterminator="\n").writerows([("id", "wave"), *sorted(everyone)])
        write_bytes(study.folder / WITHDRAWN_FILE, text.getvalue().encode())
