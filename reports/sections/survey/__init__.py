"""The survey part: who was asked, what they said, and what may be concluded."""

from collections.abc import Sequence
from dataclasses import replace

from ....data.document import Block, Figure, Part, Section, Table
from ....survey.estimates.analysis import Survey
from ..themes import themes_blocks
from .answers import answer_blocks
from .changes import change_blocks
from .columns import generated_waves
from .comparisons import crosstab_blocks, order_blocks, paired_blocks
from .description import description_blocks
from .findings import findings
from .means import comparison_blocks, correlation_blocks
from .models import regression_blocks
from .quantities import scale_blocks
from .sample import limits, sample_blocks
from .weights import sample_size_blocks, weighting_blocks

_NEVER_WEIGHTED = ("flow", "dropped_rows", "unmatched_rows", "attrition_", "retention", "scale", "theme_agreement")


def survey_part(survey: Survey) -> Part:
    blocks = [*survey_results(survey), Section("Limits", [limits(survey)])]
    return Part("survey", "Survey", blocks, findings(survey), survey.wave.generated, str(generated_waves(survey)))


def survey_results(survey: Survey) -> list[Block]:
    sections = {"Sample and method": sample_blocks(survey)}
    if len(survey.wave.answers):
        sections["Sample and method"] += description_blocks(survey)
        sections |= {
            "Weights": weighting_blocks(survey),
            "Scales": scale_blocks(survey),
            "Answers": answer_blocks(survey),
            "Reasons given": themes_blocks(survey.themes, survey.is_weighted),
            "Comparisons": [
                *comparison_blocks(survey),
                *paired_blocks(survey),
                *order_blocks(survey),
                *crosstab_blocks(survey),
                *correlation_blocks(survey),
            ],
            "Models": regression_blocks(survey),
            "Change between waves": change_blocks(survey),
            "The next wave": sample_size_blocks(survey),
        }
    return [Section(title, _saying_if_weighted(survey, blocks)) for title, blocks in sections.items() if blocks]


def group_blocks(survey: Survey) -> list[Block]:
    """Shares and means by group, and nothing else."""
    return _saying_if_weighted(survey, [*crosstab_blocks(survey), *comparison_blocks(survey)])


def _saying_if_weighted(survey: Survey, blocks: Sequence[Block]) -> list[Block]:
    """In a study with weights, each caption says whether they were used."""

    def marked(block: Block) -> Block:
        if not isinstance(block, Table | Figure) or block.key == "margins":
            return block
        is_weighted = survey.is_weighted and not block.key.startswith(_NEVER_WEIGHTED)
        return replace(block, caption=f"{block.caption} ({'weighted' if is_weighted else 'unweighted'})")

    return list(map(marked, blocks) if survey.settings.weights and survey.settings.weights.apply else blocks)
