"""The survey's shares of people who engage with and avoid content for others."""

from dataclasses import dataclass

import pandas as pd

from ....data.errors import InputError, find_name
from ....experiment.exposure import ExposureSettings
from ....survey.estimates.survey import Survey


@dataclass(frozen=True)
class SurveyShare:
    """`name` reads after "the survey's"."""

    name: str
    share: float
    low: float
    high: float
    generated: bool


def survey_shares(settings: ExposureSettings, survey: Survey | None, place: str) -> dict[str, SurveyShare]:
    """The share that goes with each action. Where no question is named, it is the survey's headline."""
    questions = {"add": settings.engage_question, "avoid": settings.avoid_question}
    named = {action: question for action, question in questions.items() if question}
    if survey is None:
        if named:
            raise InputError(f"{place}: names a question, and the study has no survey. Add a wave, or delete the name.")
        return {}
    if named:
        names = {"add": "share who engage", "avoid": "share who avoid"}
        rows = {action: _row(survey, question, settings.answer, place) for action, question in named.items()}
    else:
        names = dict.fromkeys(questions, "headline share")
        rows = {} if survey.headline is None else dict.fromkeys(questions, survey.headline)
    return {
        action: SurveyShare(names[action], row["share"], row["low"], row["high"], survey.generated)
        for action, row in rows.items()
        if row["base"] > 0
    }


def _row(survey: Survey, question: str, answer: str, place: str) -> pd.Series:
    question = find_name("tabulated question", question, survey.shares["question"].unique(), place)
    answers = survey.shares[survey.shares["question"] == question]
    return answers[answers["answer"] == find_name("answer", answer, answers["answer"], f"{place}, {question}")].iloc[0]
