"""What a banner book holds, whatever it is written as."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from ...settings.banner import BannerSettings
from .columns import Header
from .tables import BannerTable


@dataclass(frozen=True, eq=False, repr=False)
class BookContents:
    tests: pd.DataFrame
    generated: bool
    held_back: str
    notes: Mapping[str, str]
    header: Header
    tables: Sequence[BannerTable]
    settings: BannerSettings
    is_weighted: bool
