"""What opens the report: answers to the questions that the study itself asks, or nothing."""

from ....data.document import Paragraph, Reference, prose, series
from ....survey.estimates.analysis import Survey
from ....survey.estimates.inference import LEVEL
from .changes import change_findings
from .comparisons import crosstab_names
from .means import comparison_sentence
from .models import regression_sentence
from .sentences import headline

_MOST_OF_A_KIND = 3


def findings(survey: Survey) -> tuple[Paragraph, ...]:
    """The first comparisons and models are given whatever they found, so that the summary is not biased."""
    comparisons = list(enumerate(survey.comparisons, 1))[:_MOST_OF_A_KIND]
    models = list(enumerate(survey.regressions, 1))[:_MOST_OF_A_KIND]
    found = [headline(survey, survey.headline)] if survey.headline is not None else []
    if survey.wave.generated or survey.wave.answers.empty:  # differences in generated answers are only chance
        return tuple(found)
    found += [comparison_sentence(survey, comparison, f"means_{position}") for position, comparison in comparisons]
    found += [regression_sentence(survey, fit, f"regression_{position}") for position, fit in models if not fit.problem]
    return *found, *_group_differences(survey), *change_findings(survey)


def _group_differences(survey: Survey) -> list[Paragraph]:
    if (tests := survey.crosstab_tests).empty or (clear := tests[tests["p_holm"] < LEVEL]).empty:
        return []
    names = crosstab_names(survey, clear.nlargest(_MOST_OF_A_KIND, "effect"))
    which = "Shares differ most" if len(clear) > len(names) else "Shares differ"
    return [prose("{which} in {names} ({table}).", which=which, names=series(names), table=Reference("group_tests"))]
