"""Statistics in sentences, in the form of the APA's manual: *t*(98) = 2.31, *p* = .023, 95% CI [0.07, 0.85]."""

import re

from ....data.document import P_VALUE, Format, Paragraph, Span, decimals, prose
from ..estimators.inference import Significance

_STATISTIC = decimals(2)
_SYMBOL = re.compile(r"(?:^| )([tFUHz]|χ²)$")


def p_clause(p: float, key: str) -> Paragraph:
    return prose("*p* {p}" if p < 0.001 else "*p* = {p}", p=P_VALUE(p, f"{key}_p"))


def ci_clause(low: float, high: float, shown: Format, key: str, level: int = 95) -> Paragraph:
    return prose(f"{level}% CI [{{low}}, {{high}}]", low=shown(low, f"{key}_low"), high=shown(high, f"{key}_high"))


def degrees(*df: float) -> str:
    return ", ".join(f"{round(value, 1):.10g}" for value in df if 0 < value < float("inf"))


def statistic_clause(test: Significance, key: str) -> Paragraph:
    """A test whose name ends in its symbol, as "Welch's t" does, gives its statistic. Any other gives its name."""
    p, df = p_clause(test.p, key), degrees(test.df, test.df_error)
    if test.statistic != test.statistic:
        return prose("{test}, {p}", test=test.test, p=p)
    symbol = found[1] if (found := _SYMBOL.search(test.test)) else ""
    return prose(
        "{test}{symbol}{df} = {statistic}, {p}",
        test=test.test.removesuffix(symbol),
        symbol=Span(symbol, italic=symbol.isascii()) if symbol else "",
        df=f"({df})" if df else "",
        statistic=_STATISTIC(test.statistic, f"{key}_statistic"),
        p=p,
    )
