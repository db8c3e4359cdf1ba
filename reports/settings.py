"""The `[report]` section of the study file."""

from pydantic import Field

from ..data.study import Study
from ..data.study.settings import Settings


class TextSettings(Settings):
    """The analyst's own paragraphs, in Markdown. `{survey.respondents}` quotes a computed value."""

    section: str = Field(description="The part that the text closes, or the name of a new part.")
    title: str = Field(default="", description="A heading for the text.")
    markdown: str = Field(default="", description="The text.")
    file: str = Field(default="", description="A file that holds the text.")


class ReportSettings(Settings):
    """What the report is called and what it holds."""

    title: str = Field(
        default="User altruism in recommender systems",
        description="The title. A study that is only a survey is named after its folder, unless this is set.",
    )
    authors: list[str] = Field(default=[], description="The authors.")
    sections: list[str] = Field(
        default=[],
        description="The parts, in order, from `findings`, `theory`, `experiment`, `survey`, `joint`, `exposure`, "
        "`published` and your own. By default, all that the study has data for.",
    )
    text: list[TextSettings] = Field(default=[], description="Your own paragraphs.")

    def title_of(self, study: Study) -> str:
        if "title" in self.model_fields_set or any(map(study.has, ("ratings", "experiment", "exposure"))):
            return self.title
        return f"Survey report: {study.folder.resolve().name}"
