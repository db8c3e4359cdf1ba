"""Statistics in sentences, in the form of the APA's manual: *t*(98) = 2.31, *p* = .023, 95% CI [0.07, 0.85]."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ....data.document import (
    COUNT,
    P_VALUE,
    Block,
    Figure,
    Format,
    Paragraph,
    Reference,
    Span,
    Table,
    clauses,
    decimals,
    prose,
)
from ..estimators.inference import LEVEL, Row, Significance

_STATISTIC = decimals(2)
_CHI_SQUARED, _MOST_EXTRA_PLACES = "χ²", 2
_IN_A_SENTENCE = {
    "chi-squared": _CHI_SQUARED,
    "Fisher's exact": "Fisher's exact test",
    "Fisher's, simulated": "Fisher's test by simulation",
}
_SYMBOL = re.compile(rf"(?:^| )([tFUHz]|{_CHI_SQUARED})$")


def p_clause(p: float, key: str) -> Paragraph:
    return small_clause("*p*", p, f"{key}_p")


def small_clause(symbol: str, value: float, name: str) -> Paragraph:
    """A value between 0 and 1 that matters most near 0, as p and a share of variance do."""
    return prose(symbol + (" {it}" if value < 0.001 or value > 0.999 else " = {it}"), it=P_VALUE(value, name))


def ci_clause(low: float, high: float, shown: Format, key: str, level: int = 95) -> Paragraph:
    """An end near zero gets the decimals that show on which side it lies.

    >>> print(ci_clause(-0.002, 0.46, decimals(2), "gain"))
    95% CI [−0.002, 0.46]
    """
    low_end, high_end = _showing_sign(low, shown)(low, f"{key}_low"), _showing_sign(high, shown)(high, f"{key}_high")
    return prose(f"{level}% CI [{{low}}, {{high}}]", low=low_end, high=high_end)


def _showing_sign(value: float, shown: Format) -> Format:
    finer = (replace(shown, places=shown.places + more) for more in range(_MOST_EXTRA_PLACES + 1))
    return next((own for own in finer if str(own(value)) != str(own(0))), shown)


def degrees(*df: float) -> str:
    return ", ".join(f"{round(value, 1):.10g}" for value in df if 0 < value < float("inf"))


def statistic_clause(test: Significance, key: str, n: float | None = None, correction: str = "") -> Paragraph:
    """A test whose name ends in its symbol, as "Welch's t" does, gives its statistic. Any other gives its name.

    A chi-squared test also gives `n`, the people that it counts.

    >>> print(statistic_clause(Significance("chi-squared", 4.2, 1, p=0.04), "vote", n=90))
    χ²(1, N = 90) = 4.20, p = .040
    """
    p, name = prose(correction) + p_clause(test.p, key), _IN_A_SENTENCE.get(test.test, test.test)
    symbol = found[1] if (found := _SYMBOL.search(name)) else ""
    if math.isnan(test.statistic) or not symbol:
        return prose("{test}, {p}", test=name, p=p)
    df = degrees(test.df, test.df_error)
    has_size = symbol == _CHI_SQUARED and n is not None
    return prose(
        "{test}{symbol}{df} = {statistic}, {p}",
        test=name.removesuffix(symbol),
        # Greek letters stay upright.
        symbol=Span(symbol, italic=True) if symbol.isalpha() else symbol,
        df=prose("({df}, *N* = {n})" if has_size else "({df})" if df else "", df=df, n=COUNT(n, f"{key}_n")),
        statistic=_STATISTIC(test.statistic, f"{key}_statistic"),
        p=p,
    )


def corrected_clause(test: Significance, key: str) -> Paragraph:
    """A contrast's statistic, if it has one, with its `p` after Holm's correction."""
    if math.isnan(test.statistic):
        return prose("Holm's") + p_clause(test.p, key)
    return statistic_clause(test, key, correction="Holm's")


def against_zero(row: Row, p: str = "p") -> Significance:
    """The t or z test of an estimate against zero."""
    return Significance("z" if math.isinf(row["df"]) else "t", row["estimate"] / row["se"], row["df"], p=row[p])


def effect_columns(is_ratio: bool) -> list[str]:
    """Where a term has its effect and the ends of its interval."""
    return ["odds_ratio", "odds_low", "odds_high"] if is_ratio else ["estimate", "low", "high"]


def coefficient_clause(row: Row, shown: Format, key: str, ratio: str = "OR") -> Paragraph:
    """*b* = 0.83, 95% CI [0.13, 1.54], *t*(123) = 2.35, *p* = .020, with an odds ratio in place of log odds."""
    is_ratio = "odds_ratio" in row
    symbol = ratio if is_ratio else "b"
    value, low, high = map(row.__getitem__, effect_columns(is_ratio))
    return prose(
        f"*{symbol}* = {{value}}, {{interval}}, {{test}}",
        value=shown(value, key),
        interval=ci_clause(low, high, shown, key),
        test=statistic_clause(against_zero(row), key),
    )


def difference_clause(
    what: str, second: Paragraph, first: Paragraph, size: Paragraph, sign: int, noun: str = "difference"
) -> Paragraph:
    """Which of two sides was higher, by the `sign` of the second minus the first. It is 0 where that is not clear."""
    sides = {"second": second, "first": first, "size": size, "noun": noun}
    if not sign:
        return prose("the {noun} between {second} and {first} was {size}", **sides)
    line = "the {what} was {side} for {second} than for {first}, {a} {noun} of {size}"
    return prose(
        line, what=what, side="higher" if sign > 0 else "lower", a="an" if noun[0] in "aeiou" else "a", **sides
    )


def clear_sign(estimate: float, p: float) -> int:
    """1 or -1 for an estimate that is significant, and otherwise 0."""
    return (1 if estimate > 0 else -1) if p < LEVEL else 0


def as_sentence(clause: Paragraph) -> Paragraph:
    return capitalised(prose("{clause}.", clause=clause))


def capitalised(text: Paragraph) -> Paragraph:
    """A first word that has a capital anywhere, as "eWOM" has, stays as it is."""
    match text.inlines:
        case (str() as first, *rest) if first.partition(" ")[0].islower():
            return Paragraph((first[0].upper() + first[1:], *rest))
    return text


def citing(sentences: Sequence[Paragraph], exhibits: Iterable[Block]) -> list[Paragraph]:
    """Clauses with full stops. The last one names the tables and figures that are on the page."""
    keys = [
        own.key for own in exhibits if isinstance(own, Figure) or (isinstance(own, Table) and not own.workbook_only)
    ]
    cited = prose(" ({them})", them=clauses(Paragraph((Reference(key),)) for key in keys)) if keys else ""
    ends = [*[""] * (len(sentences) - 1), cited]
    return [prose("{it}{end}.", it=sentence, end=end) for sentence, end in zip(sentences, ends, strict=False)]


def opened(opening: Paragraph, sentences: Iterable[Paragraph]) -> Paragraph:
    """One paragraph, in which the first of these sentences goes on from the `opening`."""
    first, *others = (own for own in sentences if own.inlines)
    return sum(map(capitalised, others), opening + first)


def none_significant(noun: str, p: Sequence[float], key: str, after_others: bool, correction: str = "") -> Paragraph:
    """Several tests that found nothing, in one clause."""
    least = min(p)
    return prose(
        "no {other}{noun} was significant ({each}*p* {sign}{p})",
        each="all " * (len(p) > 1) + correction,
        sign="" if least > 0.999 else "≥ " if len(p) > 1 else "= ",
        other="other " * after_others,
        noun=noun,
        p=P_VALUE(least, f"{key}_least_p"),
    )


def in_turn(parts: Iterable[Paragraph]) -> Paragraph:
    """Clauses that hold commas, with semicolons between them."""
    return clauses(parts, "; ".join)
