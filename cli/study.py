"""`altruism init`."""

from pathlib import Path
from typing import Annotated

import typer

from .arguments import DefinitionFile, ProlificFile
from .output import note
from .reading import EncodingName, SheetName

commands = typer.Typer()


@commands.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the study goes.")],
    export: Annotated[
        Path | None, typer.Option("--from", metavar="EXPORT", help="Draft the study from this survey export.")
    ] = None,
    prolific: ProlificFile = None,
    definition: DefinitionFile = None,
    consent: Annotated[
        list[str] | None,
        typer.Option(metavar="QUESTION=ANSWER", help="An answer that gives consent, or `none`. Repeatable."),
    ] = None,
    sheet: SheetName = None,
    encoding: EncodingName = None,
) -> None:
    """Start a study from the generated sample, or from your export."""
    from ..survey.study.starting import init_study

    study = init_study(folder, export, prolific, definition, consent=_rule(consent), sheet=sheet, encoding=encoding)
    for message in study.notes:
        note(message)
    what = "a study drafted from the export" if export else "the sample study, whose data is generated,"
    note(f'Wrote {what} to {folder}. Its settings are in {study.file}.\nNext: altruism report "{folder}" --out report')


def _rule(options: list[str] | None) -> dict[str, list[str]] | None:
    if not options:
        return None
    rule: dict[str, list[str]] = {}
    for option in [] if options == ["none"] else options:
        question, equals, answer = option.partition("=")
        if not (equals and question.strip() and answer.strip()):
            raise typer.BadParameter(f"{option!r} is not QUESTION=ANSWER.", param_hint="--consent")
        rule.setdefault(question.strip(), []).append(answer.strip())
    return rule
