"""The survey part: who was asked, what they said, and what may be concluded."""

from ....data.document import Block, Part, Section
from ....survey.estimates.analyses.analysis import Unavailable
from ....survey.estimates.analyses.headline import Headline
from ....survey.estimates.analyses.wording import generated_waves
from ....survey.estimates.survey import ANALYSES, Survey
from .sample import limits, sample_blocks
from .weights import weighting_blocks


def survey_part(survey: Survey) -> Part:
    blocks = [*survey_results(survey), Section("Limits", [limits(survey)])]
    # Differences in generated answers are only chance.
    found = survey.of(Headline) if survey.wave.generated else survey.results
    findings = tuple(finding for result in found for finding in result.findings())
    return Part("survey", "Survey", blocks, findings, survey.wave.generated, str(generated_waves(survey.history)))


def survey_results(survey: Survey) -> list[Block]:
    sections = {"Sample and method": sample_blocks(survey)}
    if len(survey.wave.respondents):
        sections |= {"Weights": weighting_blocks(survey)}
        sections |= {kind.section: [] for kind in ANALYSES if kind.section not in sections}
        for result in survey.results:
            sections[(result.kind if isinstance(result, Unavailable) else result).section] += result.blocks()
    return [Section(title, blocks) for title, blocks in sections.items() if blocks]
