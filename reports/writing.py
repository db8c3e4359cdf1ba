"""Regenerating a report, and checking whether one is up to date."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ..data.document import Document
from ..data.files import StrPath, recording_inputs
from ..data.files.edits import file_digest
from ..data.results import Progress, Result, no_progress
from ..data.study import Study, StudySource, open_study
from .folder import replace_files
from .formats import chosen_formats
from .provenance import PROVENANCE_FILE, changes, digest, provenance_of, read_provenance
from .receipts import Receipts
from .render.fonts import needs_other_fonts
from .rendering import drawing_pool, render


@dataclass(frozen=True, eq=False)
class Report(Result):
    """The `files` that were written, the `changes` since the last run, and copies `kept` of files edited by hand.

    `removed` are the last run's files that are out of date now, and that this run did not write again.
    """

    files: tuple[Path, ...]
    changes: tuple[str, ...]
    kept: tuple[Path, ...]
    generated: bool
    document: Document = field(repr=False)
    removed: tuple[Path, ...] = ()


def write_report(
    study: StudySource = None,
    out: StrPath = "report",
    formats: Iterable[str] | str | None = None,
    progress: Progress = no_progress,
    workers: int | None = 1,
) -> Report:
    """Write a study's report.

    The same inputs give the same bytes. If anything fails, the last report stays as it was.

    Args:
        study, out, progress, workers: See `altruism.reports`.
        formats: One or more of "html", "xlsx", "pdf", "docx", "tex", "md" and "figures". By default, all.

    Returns:
        A `Report`, with the `files` that were written and the `changes` since the last run.

    Example:
        >>> from altruism.survey import init_study
        >>> pd.DataFrame({"agrees": ["Yes", "No"] * 10}).to_csv("answers.csv", index=False)
        >>> study = init_study("study", "answers.csv")
        >>> [file.name for file in write_report(study, "report", formats="xlsx").files]
        ['report.xlsx', 'provenance.json']
    """
    out, formats = Path(out), chosen_formats(formats)
    receipts = Receipts(study := open_study(study), out, formats)
    if standing := receipts.standing():
        document, _ = _composed(study, progress, workers)
        return Report(tuple(map(out.joinpath, standing.files)), (), (), bool(document.notice), document)
    with drawing_pool(formats, workers) as drawers:
        document, inputs = _composed(study, progress, workers)
        now = provenance_of(study, document, inputs)
        files = render(document, formats, drawers)
    before = read_provenance(out)
    made = before.outputs if before else {}
    # Formats that this run does not write are kept if the report's content has not changed.
    current = {
        name: sha for name, sha in made.items() if before and before.content == now.content and (out / name).is_file()
    }
    now.outputs = dict(sorted((current | {name: digest(content) for name, content in files.items()}).items()))
    files[PROVENANCE_FILE] = now.encoded()
    obsolete = [name for name in made if name not in now.outputs and (out / name).is_file()]
    kept = replace_files(out, files, made, obsolete)
    if not needs_other_fonts(repr(document)):  # or else installing a font may change the files
        receipts.issue([study.file, *inputs], files, current, document.notice)
    changed = changes(before, now) if before else []
    written, removed = (tuple(map(out.joinpath, names)) for names in (files, obsolete))
    return Report(written, tuple(changed), tuple(kept), bool(document.notice), document, removed)


def check_report(
    study: StudySource = None,
    out: StrPath = "report",
    formats: Iterable[str] | str | None = None,
    progress: Progress = no_progress,
    workers: int | None = 1,
) -> list[str]:
    """Check whether a report is up to date. Nothing is written.

    Args:
        study, out, progress, workers: See `altruism.reports`.
        formats: The formats that the report must have, as in `write_report`.

    Returns:
        A sentence for each reason why the report is out of date. The list is empty if there is none.

    Example:
        >>> from altruism.survey import init_study
        >>> pd.DataFrame({"agrees": ["Yes", "No"] * 10}).to_csv("answers.csv", index=False)
        >>> check_report(init_study("study", "answers.csv"), "report")
        ['report holds no report.']
    """
    out, wanted = Path(out), chosen_formats(formats) if formats else []
    study = open_study(study)
    now = provenance_of(study, *_composed(study, progress, workers))
    if (before := read_provenance(out)) is None:
        return [f"{out} holds no report."]
    lacking = [f"report.{name}" for name in wanted if name != "figures" and f"report.{name}" not in before.outputs]
    altered = [name for name, sha in before.outputs.items() if file_digest(out / name) != sha]
    return changes(before, now) + [f"{name} is missing or was edited." for name in (*lacking, *altered)]


def _composed(study: Study, progress: Progress, workers: int | None) -> tuple[Document, set[Path]]:
    """The document, and the files that it was made from."""
    from .composing import compose  # its libraries load while the drawers load theirs

    with recording_inputs() as inputs:
        return compose(study, progress, workers), inputs
