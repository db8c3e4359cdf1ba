"""Generates the sample wave: a Qualtrics export, a Prolific file and codes whose counts match Section 5.2.

Only those counts and the mean time come from the paper. All else is random, so no association in it is real.
"""

import datetime
import json
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from .survey_text import BOOSTS, OWN_AVOIDANCES, OWN_INTERACTIONS, WITHHOLDS

_RESPONDENTS, _PILOTS, _MEAN_SECONDS = 100, 10, 513
_ROWS = _RESPONDENTS + _PILOTS
_HOW_OFTEN = {"Daily": 2, "Weekly": 4, "Monthly": 2, "Less often": 2}
_USE = {"Daily": 7, "Weekly": 2, "Monthly": 0.6, "Less often": 0.4}
_EFFECT = {"Not at all": 1, "A little": 3, "A fair amount": 4, "A great deal": 3}
_FAIR = {"Fair": 3, "Not fair": 4, "Unsure": 3}
_AGREEMENT = ("Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree")
_STATEMENTS = {
    "I would like a post to help it reach others": 1,
    "I would rate a book highly to help its readers": 1,
    "I would skip a video to keep it from spreading": 1,
    "What others are shown is not my concern": -1,
}
_PLATFORMS = {
    "social media": ["Facebook", "Instagram", "Reddit", "TikTok", "X, formerly Twitter", "YouTube"],
    "streaming": ["Disney+", "Hulu", "Netflix", "Prime Video"],
    "music": ["Apple Music", "Pandora", "SoundCloud", "Spotify"],
}


class _Questionnaire:
    """Columns in the making: each has a name, a heading, an ImportId and a cell for every row."""

    def __init__(self, seed: int) -> None:
        self.random = np.random.RandomState(seed)  # the one stream that NumPy promises never to change
        self.headings: dict[str, tuple[str, str]] = {}
        self.cells: dict[str, np.ndarray] = {}

    def add(self, name: str, text: str, cells: Sequence | np.ndarray, import_id: str = "") -> np.ndarray:
        self.headings[name] = (
            text,
            json.dumps({"ImportId": import_id or name.replace("Q", "QID")}, separators=(",", ":")),
        )
        self.cells[name] = np.array(cells, dtype=object)
        return self.cells[name]

    def draw(self, weights: Mapping[str, float]) -> np.ndarray:
        chances = np.array(list(weights.values()))
        return self.random.choice(np.array(list(weights), dtype=object), _ROWS, p=chances / chances.sum())

    def dealt(self, counts: Mapping[str, int]) -> np.ndarray:
        """Exactly these counts among the respondents, then random answers for the pilots."""
        exact = self.random.permutation(np.repeat(np.array(list(counts), dtype=object), list(counts.values())))
        return np.concatenate([exact, self.draw(counts)[:_PILOTS]])

    def ids(self, count: int, length: int = 24) -> list[str]:
        return [self.random.bytes(length // 2).hex() for _ in range(count)]


def _background(form: _Questionnaire) -> None:
    form.add("Q1", "Do you agree to take part in this study?", ["I agree"] * _ROWS)
    for number, (text, weights) in enumerate(
        {
            "What is your age?": {"18-29": 3, "30-44": 4, "45 or older": 3},
            "What is your employment status?": {"Full-time": 6, "Part-time": 2, "Student": 1, "Not working": 1.5},
            "What is your highest level of education?": {"No degree": 4, "Bachelor's degree": 4, "Graduate degree": 2},
            "What is your race?": {"White": 6.5, "Black": 1.8, "Asian": 1, "Another race, or several": 0.7},
            "In which state do you live?": dict.fromkeys(["California", "Florida", "New York", "Ohio", "Texas"], 1),
            "Are you of Hispanic or Latino origin?": {"Yes": 1.5, "No": 8.5},
            "What is your gender?": {"Woman": 5.4, "Man": 4.6},
        }.items(),
        start=2,
    ):
        form.add(f"Q{number}", text, form.draw(weights))
    for number, (kind, names) in zip((9, 11, 13), _PLATFORMS.items(), strict=True):
        ticks = form.random.rand(_ROWS, len(names)) < np.linspace(0.35, 0.7, len(names))
        ticks[~ticks.any(axis=1), -1] = True
        used = [",".join(np.array(names)[row]) for row in ticks]
        form.add(f"Q{number}", f"Which {kind} platforms did you use last week?", used)
        form.add(f"Q{number + 1}", f"How often do you use {kind} platforms?", form.draw(_USE))


def _strategy_block(
    form: _Questionnaire, first: int, whose: str, aware: Mapping[str, int], acts: Sequence[tuple[np.ndarray, list[str]]]
) -> None:
    form.add(f"Q{first}", f"Do you think that what you do on a platform changes {whose}?", form.dealt(aware))
    for row, act in enumerate(["Likes", "Comments", "Subscriptions", "Time spent"], 1):
        form.add(f"Q{first + 1}_{row}", f"How much does each of these change {whose}? - {act}", form.draw(_EFFECT))
    for number, verb, (answers, examples) in zip(
        (first + 2, first + 5), ("engaged with", "kept away from"), acts, strict=True
    ):
        said_yes = form.add(f"Q{number}", f"Have you {verb} content on purpose, to change {whose}?", answers) == "Yes"
        form.add(
            f"Q{number + 1}",
            f"How often have you {verb} content to change {whose}?",
            np.where(said_yes, form.draw(_HOW_OFTEN), ""),
        )
        told = np.where(said_yes, np.array(examples)[(said_yes.cumsum() - 1) % len(examples)], "")
        form.add(
            f"Q{number + 2}",
            f"Describe a time when you {verb} content to change {whose}.",
            told,
            f"QID{number + 2}_TEXT",
        )


def _answers(form: _Questionnaire) -> None:
    _background(form)
    own = form.dealt({"Yes": 68, "No": 27, "Unsure": 5}), form.dealt({"Yes": 62, "No": 30, "Unsure": 8})
    acts = list(zip(own, (OWN_INTERACTIONS, OWN_AVOIDANCES), strict=True))
    _strategy_block(form, 15, "your own recommendations", {"Yes": 92, "No": 6, "Unsure": 2}, acts)
    # 20 did each kind of act for others and 32 did either, so 8 did both.
    pairs = form.dealt(
        {"Yes/Yes": 8, "Yes/No": 11, "Yes/Unsure": 1, "No/Yes": 12, "No/No": 64, "No/Unsure": 3, "Unsure/Unsure": 1}
    )
    others = np.array([pair.split("/") for pair in pairs]).T
    acts = [
        (answers, [text for text, _ in examples]) for answers, examples in zip(others, (BOOSTS, WITHHOLDS), strict=True)
    ]
    _strategy_block(form, 23, "other people's recommendations", {"Yes": 57, "No": 15, "Unsure": 28}, acts)
    form.add("Q31", "How fair is the accuracy of recommendations across kinds of users?", form.draw(_FAIR))
    form.add("Q32", "How fair is the promotion of content across kinds of users?", form.draw(_FAIR))
    form.add(
        "Q33", "Should companies work to make recommendations fairer?", form.draw({"Yes": 7, "No": 1, "Unsure": 2})
    )
    form.add("Q34", "To show that you are reading, choose Blue.", ["Blue"] * _ROWS)
    order = form.dealt({"Own|Others": 50, "Others|Own": 50})
    form.add("FL_6_DO", "FL_6 - Block Randomizer - Display Order", order)


def _experiment(seed: int) -> _Questionnaire:
    """Add a randomised message and a battery of ratings. Their own random generator leaves other cells unchanged."""
    form = _Questionnaire(seed + 1)
    form.add("arm", "arm", form.dealt({"No message": 34, "Helps you": 33, "Helps others": 33}))
    willingness = form.random.normal(0.2, 0.9, _ROWS)
    for row, (statement, direction) in enumerate(_STATEMENTS.items(), 1):
        leaning = direction * willingness + form.random.normal(0, 0.7, _ROWS)
        answers = np.array(_AGREEMENT)[np.digitize(leaning, [-1.3, -0.4, 0.3, 1.2])]
        form.add(f"Q35_{row}", f"How far do you agree? - {statement}", answers)
    return form


def _metadata(form: _Questionnaire) -> None:
    seconds = form.random.lognormal(0, 0.35, _ROWS)
    seconds = np.round(seconds * _MEAN_SECONDS / seconds[:_RESPONDENTS].mean()).astype(int)
    seconds[0] += _RESPONDENTS * _MEAN_SECONDS - seconds[:_RESPONDENTS].sum()
    days = [7] * _RESPONDENTS + [1] * 5 + [5] * 5
    starts = [
        datetime.datetime(2025, 5, day, 15) + datetime.timedelta(seconds=47 * row) for row, day in enumerate(days)
    ]
    ends = [start + datetime.timedelta(seconds=int(taken)) for start, taken in zip(starts, seconds, strict=True)]
    form.add("StartDate", "Start Date", starts, "startDate")
    form.add("EndDate", "End Date", ends, "endDate")
    form.add("Status", "Response Type", ["IP Address"] * _ROWS, "status")
    form.add("IPAddress", "IP Address", [f"192.0.2.{row + 1}" for row in range(_ROWS)], "ipAddress")
    form.add("Progress", "Progress", [100] * _ROWS, "progress")
    form.add("Duration (in seconds)", "Duration (in seconds)", seconds, "duration")
    form.add("Finished", "Finished", ["True"] * _ROWS, "finished")
    form.add("RecordedDate", "Recorded Date", ends, "recordedDate")
    form.add("ResponseId", "Response ID", [f"R_generated{row + 1:06}" for row in range(_ROWS)], "_recordId")
    form.add("DistributionChannel", "Distribution Channel", ["anonymous"] * _ROWS, "distributionChannel")
    form.add("UserLanguage", "User Language", ["EN"] * _ROWS, "userLanguage")


def _rows_to_drop(responses: pd.DataFrame, stranger: str) -> pd.DataFrame:
    """A preview, a second response by someone who had answered, and an unfinished one."""
    preview, again, unfinished = (responses.iloc[row].copy() for row in (1, 2, 3))
    preview[["Status", "DistributionChannel", "IPAddress", "PROLIFIC_PID"]] = "Survey Preview", "preview", "", ""
    again[["StartDate", "EndDate", "RecordedDate"]] += datetime.timedelta(hours=2)
    unfinished["Q9":"FL_6_DO"] = unfinished["Q35_1":] = ""
    unfinished[["Finished", "Progress", "PROLIFIC_PID"]] = "False", 24, stranger
    ids = [f"R_generated{_ROWS + row:06}" for row in (1, 2, 3)]
    return pd.DataFrame([preview, again, unfinished]).assign(ResponseId=ids)


def _prolific(form: _Questionnaire, responses: pd.DataFrame) -> pd.DataFrame:
    """The main study's submissions: the respondents, and the one who gave up."""
    rows = responses.iloc[[*range(_RESPONDENTS), -1]]
    ages = {"18-29": (18, 30), "30-44": (30, 45), "45 or older": (45, 71)}
    submissions = pd.DataFrame(
        {
            "Submission id": form.ids(len(rows)),
            "Participant id": rows["PROLIFIC_PID"].to_numpy(),
            "Status": ["AWAITING REVIEW"] * _RESPONDENTS + ["RETURNED"],
            "Started at": [f"{start:%Y-%m-%dT%H:%M:%S}.000000Z" for start in rows["StartDate"]],
            "Time taken": [*(rows["Duration (in seconds)"].iloc[:-1] + 20), ""],
            "Completion code": ["GENERATED"] * _RESPONDENTS + [""],
            "Approval rate": form.random.randint(95, 101, len(rows)).astype(str),
            "Joined": [f"{form.random.randint(2019, 2024)}-{form.random.randint(1, 13):02}-15" for _ in rows.index],
            "Age": [str(form.random.randint(*ages[band])) for band in rows["Q2"]],
            "Country of residence": "United States",
            "Student status": form.draw({"Yes": 2, "No": 7, "DATA_EXPIRED": 1})[: len(rows)],
        }
    )
    submissions.loc[_RESPONDENTS, "Approval rate":] = "CONSENT_REVOKED"
    return submissions


def _codes(responses: pd.DataFrame) -> pd.DataFrame:
    questions = {
        ("Q27", "others_interact_example"): (dict(BOOSTS), ["creators", "charity"]),
        ("Q30", "others_avoid_example"): (dict(WITHHOLDS), ["politics", "harm", "privacy"]),
    }
    rows = [
        (response, question, "model-labelled", code, int(code in labels[text].split("|")))
        for (column, question), (labels, codes) in questions.items()
        for response, text in responses[["ResponseId", column]].to_numpy()[:_RESPONDENTS]
        for code in (codes if text else [])
    ]
    return pd.DataFrame(rows, columns=["response", "question", "coder", "code", "value"])


def sample_wave(seed: int = 1) -> dict[str, str]:
    """The wave's files: each name with its text."""
    form = _Questionnaire(seed)
    _metadata(form)
    _answers(form)
    form.add("PROLIFIC_PID", "PROLIFIC_PID", form.ids(_ROWS))
    form.add("phase", "phase", ["main"] * _RESPONDENTS + ["pilot 1"] * 5 + ["pilot 2"] * 5)
    experiment = _experiment(seed)
    responses = pd.DataFrame(form.cells | experiment.cells, dtype=object)
    responses = pd.concat([responses, _rows_to_drop(responses, form.ids(1)[0])], ignore_index=True)
    export = pd.concat(
        [
            pd.DataFrame(form.headings | experiment.headings),
            responses.sort_values("StartDate", kind="stable").astype(str),
        ]
    )
    files = {"qualtrics.csv": export, "prolific.csv": _prolific(form, responses), "codes.csv": _codes(responses)}
    return {name: frame.to_csv(index=False, lineterminator="\n") for name, frame in files.items()}
