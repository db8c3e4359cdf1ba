"""The variables that a model's formula names. They are found without formulaic, which is slow to import."""

import re

_TOKEN = re.compile(r""""[^"]*"|'[^']*'|`(?P<quoted>[^`]+)`|(?<![\w.])(?P<bare>[^\W\d][\w.]*+)(?!\s*(\(|=(?!=)))""")
_SIGN = re.compile(r""""[^"]*"|'[^']*'|`[^`]+`|[()+~]""")


def with_placeholders(formula: str) -> tuple[str, dict[str, str]]:
    """The formula with a plain name for each variable, and the variable that each stands for.

    >>> with_placeholders("log(at.ease) ~ `my arm` * C(at.ease)")
    ('log(_0) ~ _1 * C(_0)', {'_0': 'at.ease', '_1': 'my arm'})
    """
    placeholders: dict[str, str] = {}

    def placeholder(token: re.Match[str]) -> str:
        if token["bare"] in ("True", "False", "TRUE", "FALSE"):
            return token["bare"].title()
        name = token["quoted"] or token["bare"]
        return placeholders.setdefault(name, f"_{len(placeholders)}") if name else token[0]

    return _TOKEN.sub(placeholder, formula), {short: name for name, short in placeholders.items()}


def summands(side: str) -> list[str]:
    """One side of a formula, cut at each plus that is in no bracket or quotation.

    >>> summands("a * (b + c) + (1 + b | `x+y`)")
    ['a * (b + c)', '(1 + b | `x+y`)']
    """
    depth, cuts = 0, [-1]
    for sign in _SIGN.finditer(side):
        depth += (sign[0] == "(") - (sign[0] == ")")
        cuts += [sign.start()] if sign[0] == "+" and not depth else []
    return [side[start + 1 : end].strip() for start, end in zip(cuts, [*cuts[1:], None], strict=True)]


def each_outcome(formula: str) -> list[str]:
    """A formula for each outcome, where several are joined by plus signs."""
    if not (tilde := next((sign for sign in _SIGN.finditer(formula) if sign[0] == "~"), None)):
        return [formula]
    return [f"{outcome} {formula[tilde.start() :]}" for outcome in summands(formula[: tilde.start()])]
