"""What the survey's tables share: how questions are worded in a column, and which answers earn a row."""

import pandas as pd

from ....survey.estimates.analysis import Survey
from ....survey.question import Question
from ...document import PERCENT, Column, Paragraph, numbers, prose, ranges, series


def quoted(survey: Survey, name: str) -> str:
    return f"“{survey.wave.questions[name].text}”"


def wording(survey: Survey, names: pd.Series) -> list[str]:
    """Each question's text, left blank where it repeats the row above."""
    texts = {name: question.text for wave in survey.waves for name, question in wave.questions.items()}
    return [texts[name] if new else "" for name, new in zip(names, names != names.shift(), strict=True)]


def share_columns(rows: pd.DataFrame, header: str = "Share", prefix: str = "") -> tuple[Column, Column]:
    return (
        numbers(header, rows[f"{prefix}share"], PERCENT),
        ranges("95% interval", rows[f"{prefix}low"], rows[f"{prefix}high"], PERCENT),
    )


def is_yes_or_no(question: Question) -> bool:
    return len(question.choices) <= 3 and {"yes", "no"} <= set(map(str.casefold, question.choices))


def leading(survey: Survey, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows worth a page: all, except that Yes speaks for a yes-or-no question."""
    binary = {name for name, question in survey.wave.questions.items() if is_yes_or_no(question)}
    return rows[~rows["question"].isin(binary) | (rows["answer"].str.casefold() == "yes")]


def generated_waves(survey: Survey) -> Paragraph:
    """The label for a real wave's tables that show a generated one beside it."""
    names = [wave.name for wave in survey.waves if wave.generated and not survey.wave.generated]
    label = "Generated sample data: wave {names} describes no real people, so a comparison with it is no finding."
    return prose(label, names=series(names)) if names else Paragraph()
