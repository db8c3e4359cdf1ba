"""The survey part: who was asked, what they said, and what may be concluded."""

from ....survey.estimates.analysis import Survey
from ...document import Block, Part, Section
from ..themes import themes_blocks
from .answers import answer_blocks
from .columns import generated_waves
from .comparisons import change_blocks, crosstab_blocks, order_blocks, paired_blocks
from .models import regression_blocks, sample_size_blocks, weighting_blocks
from .sample import limits, sample_blocks
from .sentences import findings


def survey_part(survey: Survey) -> Part:
    blocks = [*survey_results(survey), Section("Limits", [limits(survey)])]
    return Part("survey", "Survey", blocks, findings(survey), survey.wave.generated, str(generated_waves(survey)))


def survey_results(survey: Survey) -> list[Block]:
    sections = {"Sample and method": sample_blocks(survey)}
    if len(survey.wave.answers):
        sections |= {
            "Answers": answer_blocks(survey),
            "Reasons given": themes_blocks(survey.themes),
            "Comparisons": [
                *paired_blocks(survey),
                *order_blocks(survey),
                *crosstab_blocks(survey),
                *regression_blocks(survey),
            ],
            "Change between waves": change_blocks(survey),
            "Weighted estimates": weighting_blocks(survey),
            "The next wave": sample_size_blocks(survey),
        }
    return [Section(title, blocks) for title, blocks in sections.items() if blocks]
