"""How large a collective must be to raise the learner's rank, for each tolerance that the learner may have."""

from .run import Tipping, tipping
from .search import RELIABLE
from .tipper import MARGINS, TippingFinder, TippingMargin

__all__ = ["MARGINS", "RELIABLE", "Tipping", "TippingFinder", "TippingMargin", "tipping"]
