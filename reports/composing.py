"""From a study to its document: the parts that it has data for, in the order that the analyst wants."""

import dataclasses
import functools
from collections.abc import Callable, Iterable, Sequence

from ..data.document import Bullets, Document, Figure, Number, Paragraph, Part, Reference, Section, Table, prose, series
from ..data.document.blocks import exhibits_of
from ..data.document.resolving import printable, rewritten, with_labels, with_named_numbers
from ..data.errors import InputError, find_name, name_key
from ..data.files import read_text
from ..data.results import SAMPLE_LABEL, SAMPLE_NOTICE, Progress, no_progress
from ..data.study import Study, StudySource, open_study
from ..experiment import run_experiment
from ..experiment.exposure import ExposureSettings, run_exposure
from ..survey.estimates.survey import Survey, analyse
from ..survey.settings import SurveySettings
from .sections.experiment import experiment_part
from .sections.exposure import exposure_part, survey_shares
from .sections.joint import joint_part
from .sections.own_text import own_blocks
from .sections.published import published_part
from .sections.survey import survey_part
from .sections.theory import theory_part
from .settings import ReportSettings

_THE_PAPER = prose(
    "“The paper” is Fedorova, Kitch and Podimata's “User Altruism in Recommendation Systems” (arXiv 2506.04525)."
)
_NUMBERING = Paragraph(
    ("Tables and figures that answer one of the paper's keep its number; the others carry the initial of their part.",),
    about_labels=True,
)
_APPENDIX = "appendix"
_OF_THE_EXPERIMENT = ("experiment", "joint", "published")
_COMPUTED = ("theory", "experiment", "survey", "joint", "exposure", "published")


def compose(study: StudySource = None, progress: Progress = no_progress, workers: int | None = 1) -> Document:
    """Compute a study's report as a document, which every format is rendered from."""
    study = open_study(study)
    settings = study.section("report", ReportSettings)
    order = _order(study, settings)
    # The findings and the analyst's text quote results, even where no computed part is shown.
    wanted = [key for key in order if key in _COMPUTED] or list(_COMPUTED)
    values: dict[str, Number] = {}
    computed = _computed_parts(study, wanted, order if settings.sections else [], progress, workers)
    parts = {part.key: with_named_numbers(part, values) for part in computed}
    parts["findings"] = _findings([parts[key] for key in wanted if key in parts])
    notice = " ".join(filter(None, [_notice(parts), *(part.notice for part in parts.values())]))
    parts = _with_own_text(study, settings, parts, values)
    chosen = [_labelled_if_generated(parts[key]) for key in order if key in parts and parts[key].blocks]
    if not chosen:
        raise InputError(f"{study.file}, report.sections: the study has no data for {series(order, 'or')}.")
    whole = _with_appendix(with_labels(chosen))
    return rewritten(Document(settings.title_of(study), tuple(settings.authors), whole, notice, values), printable)


def _with_appendix(parts: Sequence[Part]) -> tuple[Part, ...]:
    """What the parts keep for the end, in the analyst's own appendix or else in a part after all the others."""
    blocks = [block for part in parts for block in part.appendix]
    if blocks and not any(name_key(part.key) == _APPENDIX for part in parts):
        parts = [*parts, Part(_APPENDIX, "Appendix", [])]
    return tuple(
        dataclasses.replace(part, blocks=[*part.blocks, *blocks * (name_key(part.key) == _APPENDIX)], appendix=())
        for part in parts
    )


def _order(study: Study, settings: ReportSettings) -> list[str]:
    standard = ["findings", *_COMPUTED]
    own = [text.section for text in settings.text if name_key(text.section) not in standard]
    known = list(dict.fromkeys([*standard, *own]))
    place = f"{study.file}, report.sections"
    return list(dict.fromkeys(find_name("section", name, known, place) for name in settings.sections)) or known


def _computed_parts(
    study: Study, wanted: list[str], named: list[str], progress: Progress, workers: int | None
) -> Iterable[Part]:
    """`named` are the sections that the analyst lists, if she does."""
    # Ratings by item, which exposure needs, seldom have a default scenario for the paper's experiment.
    by_default = not study.has("exposure") or not set(named).isdisjoint(_OF_THE_EXPERIMENT)
    has_experiment, by_name = study.has("experiment") or (study.has("ratings") and by_default), bool(named)
    has_survey = any(wave.export for wave in study.section("survey", SurveySettings).wave)
    if not (has_experiment or has_survey or by_name or study.has("exposure")):
        raise InputError(f"{study.file}: names no ratings and no wave. Add [ratings], or run `altruism survey add`.")
    experiment = functools.cache(lambda: run_experiment(study, progress, workers=workers))
    survey = functools.cache(lambda: analyse(study))
    builders: dict[str, tuple[bool, Callable[[], Part | None]]] = {
        "survey": (has_survey, lambda: survey_part(survey())),
        # The theory explains the experiment, so a study that is only a survey goes without it unless it asks.
        "theory": (has_experiment or by_name, theory_part),
        "experiment": (has_experiment, lambda: experiment_part(experiment())),
        "joint": (has_experiment and has_survey, lambda: joint_part(experiment(), survey())),
        "exposure": (
            study.has("exposure"),
            lambda: _exposure(study, survey() if has_survey else None, progress, workers),
        ),
        "published": (has_experiment, lambda: published_part(experiment())),
    }
    return filter(None, [build() for key, (possible, build) in builders.items() if possible and key in wanted])


def _exposure(study: Study, survey: Survey | None, progress: Progress, workers: int | None) -> Part:
    shares = survey_shares(study.section("exposure", ExposureSettings), survey, f"{study.file}, exposure")
    # Reach can jump between two sizes, so the survey's shares are run and not read off a curve.
    sizes = [each.share for each in shares.values()]
    return exposure_part(run_exposure(study, progress, also_at=sizes, workers=workers), shares)


def _findings(parts: list[Part]) -> Part:
    findings = tuple(finding for part in parts for finding in part.findings)
    numbered = any(exhibit.number for exhibit in exhibits_of(parts))
    blocks = [Bullets(findings), *([_THE_PAPER, _NUMBERING] if numbered else [])]
    return Part("findings", "Findings", blocks if findings else [])


def _notice(parts: dict[str, Part]) -> str:
    """Says which data is generated, where some is real."""
    origins = {"exposure": "ratings", "experiment": "ratings", "survey": "survey"}
    sources = {name: parts[key].generated for key, name in origins.items() if key in parts}
    if not any(part.generated for part in parts.values()):
        return ""
    if all(sources.values()) or not any(sources.values()):
        return SAMPLE_NOTICE
    (which,) = (name for name, generated in sources.items() if generated)
    return f"Generated sample data: figures from the {which} describe no real people and are not findings."


def _labelled_if_generated(part: Part) -> Part:
    """Tables and figures get pasted elsewhere, so each carries the label with it."""

    def label(node: object) -> object:
        if isinstance(node, Table):
            return dataclasses.replace(node, note=node.note + prose(SAMPLE_LABEL))
        return dataclasses.replace(node, stamp=SAMPLE_LABEL) if isinstance(node, Figure) else node

    return rewritten(part, label, cells=False) if part.generated else part


def _with_own_text(
    study: Study, settings: ReportSettings, parts: dict[str, Part], values: dict[str, Number]
) -> dict[str, Part]:
    quotable = values | {f"ref.{exhibit.key}": Reference(exhibit.key) for exhibit in exhibits_of(parts.values())}
    parts = dict(parts)
    for position, text in enumerate(settings.text, 1):
        markdown = "\n\n".join([text.markdown, read_text(study.path(text.file)) if text.file else ""])
        blocks = own_blocks(markdown, quotable, f"{study.file}, report.text[{position}]")
        key = name_key(text.section) if name_key(text.section) in ("findings", *_COMPUTED) else text.section
        if key in parts:
            added = [Section(text.title, blocks)] if text.title else blocks
            parts[key] = dataclasses.replace(parts[key], blocks=[*parts[key].blocks, *added])
        else:
            parts[key] = Part(key, text.title or key[:1].upper() + key[1:], blocks)
    return parts
