"""A first study file, drafted from a wave. Like any output, it holds only what may leave the study."""

from collections.abc import Iterable

import tomlkit

from ...data.study import FORMAT
from ..estimates.sources.default_tables import default_tables
from ..intake.consent import consent_line
from ..intake.wave import Wave, held_back, with_advice
from ..platforms.columns import shared_heading
from ..platforms.prolific import is_demographic
from ..settings.conditions import Conditions
from .study_file import comment

_OPENING = """\
format = {format}
seed = 0

# To add the experiment, put a ratings matrix in this folder and name it here.
# [ratings]
# file = "ratings.csv"

# Previews, tests, unfinished responses, bots and repeats by one participant are dropped by default.
[survey.exclude]
{consent}
# attention = {{ Q9 = "Blue" }}
# min_seconds = 60
"""
_QUESTIONS = """
# `altruism survey questions` shows what each column was taken for. To change that, describe the question:
# [survey.question.Q3]
# choices = ["Never", "Sometimes", "Often"]
# shown_if = { Q2 = "Yes" }

# It also shows the short label that the report gives each question. To set your own:
# [survey.labels]
# Q3 = "Reading"

# To test something, add [[survey.compare]], [[survey.crosstab]] or [[survey.regression]]; for a score,
# [survey.scale.NAME] with its `items`.
"""


def opening(consent: Conditions | None) -> str:
    """The start of the study file, with its rule on consent if it has one."""
    line = '# consent = { Q1 = "I agree" }' if consent is None else consent_line(consent)
    return _OPENING.format(format=FORMAT, consent=line)


def drafted_tables(wave: Wave, in_doubt: Iterable[str]) -> str:
    """A table for each closed question or matrix, under its wording, and for each that is `in_doubt`."""
    blocks = [_QUESTIONS + comment(with_advice(held_back(wave.released, wave.withheld)), lines=6)]
    for table in default_tables(wave):
        if not is_demographic(table.questions[0]):
            texts = [wave.questions[name].text for name in table.questions]
            wording = shared_heading(texts) if len(texts) > 1 else texts[0]
            heading = "" if wording in table.questions else comment(wording, lines=1)
            blocks.append(f"{heading}[[survey.table]]\n{tomlkit.dumps({'questions': table.questions})}")
    blocks += [f"[[survey.table]]\n{tomlkit.dumps({'questions': [name]})}" for name in in_doubt]
    return "\n".join(blocks)
