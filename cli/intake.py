"""`altruism survey add`, `questions`, `lists`, `forget` and `payments`."""

from pathlib import Path
from typing import Annotated

import typer

from .arguments import AsCsv, DefinitionFile, ProlificFile, Study, StudyOrSample, WaveName
from .output import note, note_generated, print_csv, print_frame, say
from .reading import EncodingName, SheetName

commands = typer.Typer()
_LISTED_ROWS = 30


@commands.command()
def add(
    study: Study,
    export: Annotated[Path, typer.Argument(metavar="EXPORT", help="The survey export, as downloaded.")],
    prolific: ProlificFile = None,
    wave: Annotated[str | None, typer.Option(metavar="NAME", help="The wave's name. By default, its month.")] = None,
    definition: DefinitionFile = None,
    sheet: SheetName = None,
    encoding: EncodingName = None,
) -> None:
    """Add or update a wave, and show who was excluded and why."""
    from ..survey.study.adding import add_wave

    added = add_wave(study, export, prolific, wave, definition, sheet=sheet, encoding=encoding)
    note_generated(added.wave.generated)
    say(f"Wave {added.wave.name} {added.outcome}: {len(added.wave.respondents):,} respondents.\n")
    print_frame(added.wave.flow)
    for title, rows in (("Dropped rows", added.wave.excluded), ("In one file only", added.wave.unmatched)):
        if len(rows):
            more = f"... and {len(rows) - _LISTED_ROWS:,} more: the report's workbook lists them all."
            print_frame(rows.head(_LISTED_ROWS), title, more if len(rows) > _LISTED_ROWS else "")
    for message in added.notes:
        note(message)


@commands.command()
def questions(study: StudyOrSample = None, wave: WaveName = None, csv: AsCsv = False) -> None:
    """Show what each column was taken for, why, its scores, its label, and whether it may leave the study."""
    from ..survey.study.listing import questions

    found = questions(study, wave)
    note_generated(found.generated)
    if csv:
        print_csv(found.table)
    else:
        key = "Released: partly counts rare answers together, and summaries keeps the answers out of exports.\n"
        key += 'Label: what a report calls it. To change one, add NAME = "Label" under [survey.labels] in study.toml.'
        print_frame(found.table.drop(columns=["question", "wording"]), f"Columns of wave {found.wave}", key)
    for message in found.notes:
        note(message)


@commands.command()
def lists(
    study: StudyOrSample = None,
    confirm: Annotated[
        list[str] | None, typer.Option(metavar="LIST", help="Confirm this list as it is shown. Repeatable.")
    ] = None,
    csv: AsCsv = False,
) -> None:
    """Show the answer lists in study.toml, draft any that it lacks, and confirm them."""
    from ..survey.study.answer_lists import answer_lists

    found = answer_lists(study, confirm or ())
    note_generated(found.generated)
    if csv:
        return print_csv(found.table)
    for row in found.table.to_dict("records"):
        order = ", in alphabetical order" if row["list"] in found.unordered else ""
        say(f"{row['list']} ({'confirmed' if row['confirmed'] else 'waits'}{order})")
        say("".join(f"  {part}: {row[part]}\n" for part in ("questions", "points", "unscored") if row[part]))
    if found.table["confirmed"].all():
        return note("No answer list waits. `altruism survey questions` shows each question's scores.")
    return note(
        "Confirm a list that is right with --confirm LIST. Otherwise change it in study.toml first: points run from "
        "low to high, and include any that nobody chose. Delete a list that is no scale."
    )


@commands.command()
def forget(
    study: Study,
    person: Annotated[str, typer.Argument(metavar="PERSON", help="Her participant id, response id or pseudonym.")],
) -> None:
    """Leave someone who has withdrawn out of every wave, and delete her quotes and coding."""
    from ..survey.study.forgetting import forget

    forgotten = forget(study, person)
    for wave, rows in forgotten.rows.items():
        say(f"Wave {wave}: row {', '.join(map(str, rows))} of its download is no longer analysed.")
    for file in forgotten.erased:
        say(f"Deleted her from {file}.")
    for file, rows in forgotten.downloads.items():
        say(f"Still in the download {file}, row {', '.join(map(str, rows))}.")
    for file, rows in forgotten.copies.items():
        say(f"Still in your copy {file}, row {', '.join(map(str, rows))}. Delete that file.")
    note("To delete her from a download, `survey add` a copy without her row, and delete the old file. Do not edit it.")
    note("Write the report and any export again, delete their -edited copies, and recall coders' workbooks.")
    note("Git's history still holds her.")


@commands.command()
def payments(
    study: Study,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the lists, which hold participant ids.")],
    wave: WaveName = None,
    bonus: Annotated[float, typer.Option(metavar="AMOUNT", help="A bonus for each, in pounds or dollars.")] = 0,
    bonus_column: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The export's column with each person's own bonus.")
    ] = None,
) -> None:
    """Write Prolific's approve list and bonus list."""
    from ..survey.intake.payments import payments

    lists = payments(study, wave, bonus, bonus_column)
    files = lists.write(out)
    note_generated(lists.generated)
    say(f"{len(lists.approve):,} to approve, {len(lists.review):,} to review first.")
    say(f"{len(lists.bonus):,} bonuses, {lists.bonus['amount'].sum():,.2f} in all. Sending the list twice pays twice.")
    note(f"Wrote to {out}: {', '.join(file.name for file in files)}")
