"""Any text as LaTeX that compiles, under any engine, and prints as it was typed."""

import re
import unicodedata
from collections.abc import Iterable

CHARACTER_MACRO = r"""
% Characters that pdfLaTeX cannot set show as their code; XeLaTeX and LuaLaTeX set them if the font has them.
\ifdefined\Umathchar
  \DeclareRobustCommand{\altruismchar}[1]{\char"#1\relax}
\else
  \DeclareRobustCommand{\altruismchar}[1]{\allowbreak{\tiny[U+#1]}}
\fi"""

_GREEK = {letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβδηκρστφχω"} | {"Δ": "Delta"}
_SYMBOLS = {"≤": "leq", "≥": "geq", "×": "times", "±": "pm", "≈": "approx", "√": "surd", "→": "rightarrow"}
_REPLACEMENTS = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: rf"\ensuremath{{\{name}}}" for character, name in (_GREEK | _SYMBOLS).items()},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "-": "-{}",
    "*": "{*}",
    "[": "{[}",
    "]": "{]}",
    '"': "''",
    "−": r"\ensuremath{-}",
    "–": "--",
    "—": "---",
    "“": "{}``",
    "”": "''",
    "‘": "{}`",
    "’": "'",
    "…": r"\ldots{}",
    "\n": " ",
    "\t": " ",
    "\xa0": "~",
    "²": r"\textsuperscript{2}",
}
_SET_BY_ANY_ENGINE = " -~£§©°€À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿĀ-ăĆ-ďĒ-ėĚ-ģĹ-ľŁ-ňŌ-ťŨ-űŴ-ž"
# A hyphen needs it only before another, with which it would make a dash.
_NEEDS_ESCAPING = re.compile(f"-(?=-)|[{re.escape(''.join(_REPLACEMENTS.keys() - {'-'}))}]|[^{_SET_BY_ANY_ENGINE}]")
_WORD = re.compile("[a-z]+|[0-9]")
_DIGITS = dict(enumerate(("Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"), ord("0")))


def escaped(text: str) -> str:
    r"""
    >>> print(escaped("50% & $5_a -- 字"))
    50\% \& \$5\_a -{}- \altruismchar{5B57}
    """
    return _NEEDS_ESCAPING.sub(_replacement, text)


def _replacement(found: re.Match[str]) -> str:
    return _REPLACEMENTS.get(found[0]) or rf"\altruismchar{{{ord(found[0]):04X}}}"


def macro_names(names: Iterable[str]) -> dict[str, str]:
    """`survey.headline_share` becomes `SurveyHeadlineShare`: a macro's name is letters alone."""
    macros: dict[str, str] = {}
    for name in names:
        macro = "".join(map(str.capitalize, _WORD.findall(unicodedata.normalize("NFKD", name)))).translate(_DIGITS)
        while macro in macros:
            macro += "X"
        macros[macro] = name
    return {name: macro for macro, name in macros.items()}
