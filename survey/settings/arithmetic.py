"""The arithmetic of `compute`. It is parsed into a tree and never run as code."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from .formulas import with_placeholders

LONGEST = 2000
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
_SIGNS = re.compile(r"([-+*/() ]|_\d+|[\d.]+([eE][-+]?\d+)?)++")
_ADVICE = (
    "`compute` takes questions, numbers, + - * / ** and brackets, as in `(after - before) / 2`. "
    "Put backticks around a name that has spaces or signs, or starts with a digit."
)


@dataclass(frozen=True)
class Arithmetic:
    """`steps` are in postfix order: a question's name, a number, or an operator with how many values it takes."""

    steps: tuple[str | float | tuple[Callable[..., Any], int], ...]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(step for step in self.steps if isinstance(step, str)))

    def result(self, values: Mapping[str, Any], number: Callable[[Any], Any]) -> Any:
        """The result for these values of its names. Every constant and partial result passes through `number`.

        >>> arithmetic("-(after - `1st`) ** 2 / 4").result({"after": 5, "1st": 2}, float)
        -2.25
        """
        stack = []
        for step in self.steps:
            if isinstance(step, tuple):
                apply, count = step
                stack[-count:] = [number(apply(*stack[-count:]))]
            else:
                stack.append(values[step] if isinstance(step, str) else number(step))
        return stack[0]


@cache
def arithmetic(written: str) -> Arithmetic:
    """Raises a ValueError, which settings give with their place, for anything but arithmetic on questions."""
    plain, names = with_placeholders(written)
    plain = " ".join(plain.split())
    try:
        if not _SIGNS.fullmatch(plain):
            raise SyntaxError
        found = Arithmetic(tuple(_steps(ast.parse(plain, mode="eval").body, names)))
    except (SyntaxError, RecursionError, OverflowError):
        raise ValueError(f"cannot work out {written[:80]!r}. {_ADVICE}") from None
    if not found.names:
        raise ValueError(f"{written!r} names no question. {_ADVICE}")
    return found


def _steps(node: ast.expr, names: Mapping[str, str]) -> list[Any]:
    match node:
        case ast.Name(id=short) if short in names:
            return [names[short]]
        case ast.Constant(value=int() | float() as number):
            return [float(number)]
        case ast.UnaryOp(op=sign, operand=operand) if type(sign) in _OPERATORS:
            return [*_steps(operand, names), (_OPERATORS[type(sign)], 1)]
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
            return [*_steps(left, names), *_steps(right, names), (_OPERATORS[type(sign)], 2)]
        case _:
            raise SyntaxError
