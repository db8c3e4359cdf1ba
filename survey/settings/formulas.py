"""The variables that a model's formula names. They are found without formulaic, which is slow to import."""

import re

_TOKEN = re.compile(r""""[^"]*"|'[^']*'|`(?P<quoted>[^`]+)`|(?<![\w.])(?P<bare>[^\W\d][\w.]*+)(?!\s*(\(|=(?!=)))""")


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
