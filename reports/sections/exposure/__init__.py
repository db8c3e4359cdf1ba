"""The report's part on the recommenders that platforms run."""

from ....data.document import Part, Section
from ....experiment.exposure import Exposure
from .curves import reach_figures, share_text
from .design import limits_section, method_section
from .findings import story_findings
from .gains import effects_tables, items_table, planned_table, workbook_table
from .stories import Story, stories_of
from .survey_shares import SurveyShare, survey_shares

__all__ = ["exposure_part", "survey_shares"]

_GENERATED_SHARES = "The survey's shares on the curves of reach are generated sample data."


def exposure_part(exposure: Exposure, shares: dict[str, SurveyShare]) -> Part:
    """A section for each target and action. `shares` are the survey's, by action."""
    stories = stories_of(exposure)
    sections = [_story_section(story, shares.get(story.action)) for story in stories]
    mixed = not exposure.generated and any(share.generated for share in shares.values())
    return Part(
        "exposure",
        "Exposure under other recommenders",
        [method_section(exposure), *sections, workbook_table(exposure), limits_section(bool(shares))],
        findings=tuple(finding for story in stories for finding in story_findings(story)),
        generated=exposure.generated,
        notice=_GENERATED_SHARES if mixed else "",
    )


def _story_section(story: Story, share: SurveyShare | None) -> Section:
    blocks = [*story_findings(story), *reach_figures(story, share), share and share_text(story, share)]
    return Section(
        story.title, [*filter(None, blocks), *planned_table(story), *effects_tables(story), *items_table(story)]
    )
