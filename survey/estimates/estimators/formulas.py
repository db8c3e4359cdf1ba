"""From a formula to a model's outcome and columns.

formulaic expands the terms and codes the contrasts. It would also run each factor as Python, and a study file is
shared, so the factors are evaluated here, where only arithmetic is known.
"""

import ast
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ....data.errors import InputError, listing
from ...settings.formulas import with_placeholders
from ..variables.variables import MOST_GROUPS, Variables
from ..variables.variates import NotEstimableError, Variate

INTERCEPT = "(Intercept)"
_FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    **{name: getattr(np, name) for name in ("log", "log2", "log10", "log1p", "exp", "sqrt", "abs")},
    "I": np.asarray,
    "center": lambda x: x - pd.Series(x).mean(),
    "scale": lambda x: (x - pd.Series(x).mean()) / (pd.Series(x).std() or 1),
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.USub: np.negative,
}
_KNOWN = f"A formula is `y ~ a + b * c`, and may use C() and {', '.join(f'{name}()' for name in _FUNCTIONS)}."
_IN_PYTHON = {"^": "**", "&": " and ", "|": " or ", "as.factor(": "C(", "factor(": "C(", "np.": ""}
_FROM_R = re.compile("|".join(['"[^"]*"', "'[^']*'", *map(re.escape, _IN_PYTHON)]))
"""What users of R and of statsmodels type, outside quotation marks."""
_MOST_COLUMNS = 1000
_COLUMN = re.compile(r"(f\d+)(?:\[(T\.)?(\d+)])?")
"""How formulaic names a factor in a column: `f0`, `f0[2]`, or against a reference `f0[T.2]`."""


@dataclass(frozen=True, eq=False)
class Factor:
    """One part of a term: a variable's levels beside a `reference` ("" is the usual one), or else a number.

    `variates` are those that its `expression` names, by their placeholders.
    """

    expression: ast.expr
    variates: Mapping[str, Variate]
    reference: str | None = None

    @property
    def variate(self) -> Variate:
        return next(iter(self.variates.values()))

    @property
    def is_plain(self) -> bool:
        return isinstance(self.expression, ast.Name)

    @property
    def name(self) -> str:
        return re.sub(
            r"\b_\d+\b", lambda short: self.variates.get(short[0], self.variate).name, ast.unparse(self.expression)
        )

    @property
    def treats_all_alike(self) -> bool:
        """Whether it is a sum, a gentle curve or a comparison. A product, power or fold could pick out one person."""
        return all(map(self._is_even, ast.walk(self.expression)))

    def _is_even(self, node: ast.AST) -> bool:
        match node:
            case ast.BinOp(left, ast.Mult() | ast.Div(), right):
                return isinstance(right, ast.Constant) or (isinstance(left, ast.Constant) and type(node.op) is ast.Mult)
            case ast.Pow() | ast.Call(ast.Name("abs" | "exp")):
                return False
        return True

    def values(self) -> np.ndarray:
        """Its numbers, or the positions of its levels. NaN is no answer."""
        if self.reference is None:
            return self._evaluated(self.expression)
        return np.where(self.variate.answered, self.variate.values, np.nan)

    def take(self, rows: np.ndarray) -> "Factor":
        return replace(self, variates={short: variate.take(rows) for short, variate in self.variates.items()})

    def _evaluated(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(int() | float() as number):
                return float(number)
            case ast.Name(short) if short in self.variates:
                return self.variates[short].numbers
            case ast.Compare(ast.Name(short), [ast.Eq() | ast.NotEq() as test], [ast.Constant(str() as answer)]):
                return self._applied(_OPERATORS[type(test)], self.variates[short].gave(answer), 1)
            case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]) if type(sign) in _OPERATORS:
                return self._applied(_OPERATORS[type(sign)], self._evaluated(left), self._evaluated(right))
            case ast.BoolOp(sign, operands):
                # As in R, one true side settles "or" and one false side "and", even if the other is blank.
                sides, settling = np.broadcast_arrays(*map(self._evaluated, operands)), isinstance(sign, ast.Or)
                is_settled = np.any([~np.isnan(side) & ((side != 0) == settling) for side in sides], axis=0)
                return np.where(is_settled, settling, np.where(np.isnan(sum(sides)), np.nan, not settling))
            case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
                return self._applied(_OPERATORS[type(sign)], self._evaluated(operand))
            case ast.Call(ast.Name(function), [argument], []) if function in _FUNCTIONS:
                return self._applied(_FUNCTIONS[function], self._evaluated(argument))
        raise InputError(f"The formula cannot compute {self.name!r}. {_KNOWN}")

    def _applied(self, function: Callable[..., Any], *arguments: Any) -> np.ndarray:
        """Nobody drops out of a model in silence because her answer has no logarithm."""
        with np.errstate(all="ignore"):
            missing, values = np.isnan(sum(arguments)), function(*arguments)
        if (~np.isfinite(values) & ~missing).any():
            raise NotEstimableError(f"{self.name} is not defined for every answer")
        return np.where(missing, np.nan, values)


Terms = Sequence[tuple[Factor, ...]]
"""Each term is a tuple of factors. The intercept has none."""


class Model(NamedTuple):
    outcome: Factor
    terms: Terms


class ColumnFactor(NamedTuple):
    """A factor in a column: its `name`, its `level` if it has levels, and the one that this is compared with."""

    name: str
    level: str = ""
    reference: str = ""


def parsed(formula: str, variables: Variables, references: Mapping[str, str]) -> Model:
    """`references` has the level of some predictors that the others are compared with."""
    from formulaic.errors import FormulaicError

    if "%in%" in formula:
        raise InputError("A formula has no %in%. Join comparisons instead, as in I((a == 1) | (a == 2)).")
    plain, names = with_placeholders(formula)
    try:
        left, right = _expanded(plain)
        trees = {code: ast.parse(code, mode="eval").body for term in ([left], *right) for code in term}
    except (FormulaicError, AttributeError, ValueError, SyntaxError, RecursionError):
        advice = f"{_KNOWN} Put a name with spaces in `backticks`."
        raise InputError(f"The formula {formula!r} cannot be read. {advice}") from None
    variates = {short: variables[name] for short, name in names.items()}
    levels = {variables.name(name): level for name, level in references.items()}
    if [left] in right:
        raise InputError(f"The formula {formula!r} has its outcome on both sides.")
    outcome = Factor(trees[left], _named_in(trees[left], variates))
    if left.startswith("C("):
        raise InputError(f"In {formula!r}, name the outcome without C() or factor(). `model` says how it is fitted.")
    factors = {code: _factor(trees[code], variates, levels) for code in chain(*right)}
    terms = [tuple(factors[code] for code in term) for term in right]
    if idle := levels.keys() - {part.variate.name for term in terms for part in term if part.reference}:
        raise InputError(f"The `reference` of {formula!r} names {listing(idle)}, which is no predictor.")
    return Model(outcome, terms)


def _expanded(formula: str) -> tuple[str, list[list[str]]]:
    """The one factor on the left, and the factors of each term on the right. Any other shape fails to unpack."""
    from formulaic import Formula

    sides: Any = Formula.from_spec(_FROM_R.sub(lambda found: _IN_PYTHON.get(found[0], found[0]), formula))
    ((left,),) = (term.factors for term in sides.lhs)
    return left.expr, [[part.expr for part in term.factors if part.expr != "1"] for term in sides.rhs]


def _named_in(tree: ast.expr, variates: Mapping[str, Variate]) -> dict[str, Variate]:
    own = {node.id: variates[node.id] for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in variates}
    if not own:
        raise InputError(f"The formula's term {ast.unparse(tree)!r} names no variable. {_KNOWN}")
    return own


def _factor(tree: ast.expr, variates: Mapping[str, Variate], references: Mapping[str, str]) -> Factor:
    """Bare numbers count as numbers, unless they are in C(), are arms or codes, or are given a reference."""
    own = _named_in(tree, variates)
    variate = next(iter(own.values()))
    level = references.get(variate.name, "")
    match tree:
        case ast.Call(ast.Name("C"), [ast.Name() as name], []):
            tree = name
        case ast.Call(ast.Name("C"), [ast.Name() as name, ast.Call() as coding]) if _is_treatment(coding):
            tree = name
            level = next((str(node.value) for node in ast.walk(coding) if isinstance(node, ast.Constant)), level)
        case ast.Name() if level or not variate.is_numeric or (variate.role in ("arms", "codes") and variate.choices):
            pass
        case _:
            return Factor(tree, own)
    if (variate := variate.as_levels(MOST_GROUPS)).kind.has_ticks:
        raise InputError(f'{variate.name!r} is a multiple question. Name one of its answers, as in I(q == "answer").')
    variate.require_choices()
    return Factor(tree, dict.fromkeys(own, variate), level and variate.choice(level))


def _is_treatment(coding: ast.Call) -> bool:
    return ast.unparse(coding.func) in ("Treatment", "contr.treatment")


class Columns(NamedTuple):
    """`labels` says what each column of `values` is. The combinations of levels that nobody has are `unseen`."""

    labels: pd.DataFrame
    values: np.ndarray
    unseen: list[tuple[ColumnFactor, ...]]


def model_matrix(terms: Terms, size: int) -> Columns:
    """Any intercept is last. An interaction's parts are joined by colons."""
    import formulaic

    names = {factor: f"f{place}" for place, factor in enumerate(dict.fromkeys(chain(*terms)))}
    frame = pd.DataFrame({name: _coded(factor) for factor, name in names.items()}, range(size))
    widths = {factor: 1 if factor.reference is None else frame[name].nunique() for factor, name in names.items()}
    if sum(math.prod(widths[part] for part in term) for term in terms) > _MOST_COLUMNS:
        raise NotEstimableError(f"it would have more than {_MOST_COLUMNS:,} terms")
    written = " + ".join(["0", *(":".join(names[part] for part in term) or "1" for term in terms)])
    matrix: Any = formulaic.model_matrix(written, frame, output="numpy", na_action="ignore")
    columns, factors = np.asarray(matrix, float), {name: factor for factor, name in names.items()}
    parts = [
        tuple(_part(factors[name], frame[name], *coding) for name, *coding in _COLUMN.findall(column))
        for column in matrix.model_spec.column_names
    ]
    is_seen = columns.any(axis=0)
    kept = sorted(np.flatnonzero(is_seen), key=lambda place: not parts[place])
    labels = pd.DataFrame([_labels(parts[place]) for place in kept], columns=list(_labels(())))
    return Columns(labels, columns[:, kept], [parts[place] for place in np.flatnonzero(~is_seen)])


def _coded(factor: Factor) -> np.ndarray | pd.Categorical:
    """Levels by their positions, with the reference first."""
    if factor.reference is None:
        return factor.values()
    variate = factor.variate
    sizes = variate.sizes
    usual = int((sizes > 0 if variate.role == "occasions" or variate.starts_at_reference else sizes).argmax())
    first = variate.choices.index(factor.reference) if factor.reference in variate.choices else usual
    if factor.reference and not (factor.reference in variate.choices and sizes[first]):
        raise NotEstimableError(f"nobody has the reference level “{factor.reference}” of “{variate.text}”")
    return pd.Categorical(variate.values, [first, *(place for place in np.flatnonzero(sizes) if place != first)])


def _part(factor: Factor, coded: pd.Series, is_contrast: str, level: str) -> ColumnFactor:
    if not level:
        return ColumnFactor(factor.name)
    choices = factor.variate.choices
    return ColumnFactor(factor.name, choices[int(level)], choices[coded.cat.categories[0]] if is_contrast else "")


def _labels(parts: tuple[ColumnFactor, ...]) -> dict[str, object]:
    return {
        "term": ":".join(part.name + (f"[{part.level}]" if part.level else "") for part in parts) or INTERCEPT,
        "predictor": ":".join(part.name for part in parts) or INTERCEPT,
        "level": ":".join(part.level for part in parts if part.level),
        "reference": ":".join(part.reference for part in parts if part.level),
        "parts": parts,
    }
