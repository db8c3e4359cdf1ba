"""The commands for coding free text."""

from __future__ import annotations

import sys
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Annotated

import typer

from . import codebook as codebook_commands
from .arguments import AnyData, AsCsv, Study, StudyOrSample, WaveName
from .codebook import Questions
from .output import note, note_generated, print_blocks, print_csv, say
from .reading import EncodingName, SheetName

if TYPE_CHECKING:
    pass

commands = typer.Typer()
commands.add_typer(codebook_commands.commands)


@commands.command()
def sheet(
    study: Study,
    coder: Annotated[str, typer.Option(metavar="NAME", help="Who will code. The report names her.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The new .xlsx workbook.")],
    wave: WaveName = None,
    questions: Questions = None,
    uncoded: Annotated[bool, typer.Option("--uncoded", help="Only answers that nobody has coded in full.")] = False,
    sample: Annotated[
        int | None, typer.Option(metavar="N", help="A random sample of N answers, the same for every coder.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="S", help="The sample's seed. By default, the study's.")] = None,
    uncertain: Annotated[
        int | None, typer.Option(metavar="N", help="The N uncoded answers that `suggest` is least sure of.")
    ] = None,
) -> None:
    """Write one coder's workbook, blind to other marks."""
    from ..survey import coding_sheet

    written = coding_sheet(
        study,
        out,
        coder,
        wave=wave,
        questions=questions or (),
        uncoded=uncoded,
        sample=sample,
        seed=seed,
        uncertain=uncertain,
    )
    note_generated(written.generated)
    say(f"Wrote {out} for {written.coder}. Answers from wave {written.wave}: {len(written.answers):,}.")
    note("When it is filled in, read it back with `altruism survey merge`.")


@commands.command()
def serve(
    study: Study,
    coder: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who will code. Without one, it opens the Questions view.")
    ] = None,
    wave: WaveName = None,
    questions: Questions = None,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="The port. By default, a free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in the browser, when run in a terminal.")] = True,
) -> None:
    """Confirm the questionnaire, or code, on a page in the browser that only this machine can reach."""
    import webbrowser

    from ..survey import coding_page

    page = coding_page(study, coder, wave=wave, questions=questions or (), port=port)
    note_generated(page.generated)
    say(page.address)
    task = "code" if coder else "confirm the answer lists, labels and consent. To code, give --coder"
    note(f"Open this address to {task}. Every step is saved as you go. Ctrl+C stops the page.")
    if browser and sys.stdout.isatty():
        Thread(target=webbrowser.open, args=[page.address], daemon=True).start()
    page.run()


@commands.command()
def merge(
    study: Study,
    workbook: Annotated[Path, typer.Argument(metavar="WORKBOOK", help="A workbook from `sheet` or `agreement`.")],
    revise: Annotated[bool, typer.Option("--revise", help="Let its marks replace this coder's earlier ones.")] = False,
    coder: Annotated[str | None, typer.Option(metavar="NAME", help="Who coded, if not whom it names.")] = None,
    wave: Annotated[str | None, typer.Option(metavar="NAME", help="The wave, if not the one it names.")] = None,
    add_codes: Annotated[
        bool, typer.Option("--add-codes", help="Add the codes that the coder proposed, with her marks.")
    ] = False,
) -> None:
    """Read a coder's workbook back: all of it, or nothing."""
    from ..survey import merge_sheet

    merged = merge_sheet(study, workbook, wave=wave, coder=coder, revise=revise, add_codes=add_codes)
    note_generated(merged.generated)
    counts = f"{merged.added:,} added, {merged.revised:,} revised, {merged.unchanged:,} there already"
    say(f"Marks by {merged.coder} in wave {merged.wave}: {counts}.")
    if merged.new_codes:
        say(f"New codes: {', '.join(merged.new_codes)}.")
    if merged.proposed:
        note(f"Proposed, and not added: {', '.join(merged.proposed)}. To add them, merge it again with --add-codes.")
    if merged.notes:
        note(f"Kept as notes, in the wave's notes.csv: {', '.join(merged.notes)}.")


@commands.command()
def agreement(
    data: AnyData = None,
    wave: WaveName = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a study's unresolved disagreements to this new .xlsx workbook."),
    ] = None,
    coder: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="In a file, the column of one coder's marks. Repeatable.")
    ] = None,
    sheet: SheetName = None,
    encoding: EncodingName = None,
    csv: AsCsv = False,
) -> None:
    """Show how coders agree, and write out their disagreements."""
    from .. import survey

    found = survey.agreement(data, wave, coders=coder or (), sheet=sheet, encoding=encoding)
    unresolved = found.statistics["unresolved"].sum() if found.wave else 0
    if out and not found.wave:
        raise typer.BadParameter("only a study's disagreements can be settled in a workbook.", param_hint="--out")
    if out and unresolved:
        survey.adjudication_sheet(data, out, wave=wave)
    note_generated(found.generated)
    print_csv(found.statistics) if csv else print_blocks(found.blocks())
    if unresolved:
        step = f"Settle them in {out} and merge it." if out else "--out FILE writes them to a workbook."
        note(f"Unresolved disagreements, by the {found.rule} rule: {unresolved:,}. {step}")
        if reviews := (found.disagreements["review"].notna() & found.disagreements["final"].isna()).sum():
            note(f"Among them are rulings to review, as a coder has since revised her mark: {reviews:,}.")
    elif out:
        note("No disagreement is unresolved, so no workbook was written.")


@commands.command()
def themes(study: StudyOrSample = None, wave: WaveName = None, csv: AsCsv = False) -> None:
    """Show each theme's share of the answers, with its interval."""
    from .. import survey

    found = survey.themes(study, wave)
    table = found.prevalence.assign(coders=found.prevalence["coders"].map("|".join))
    note_generated(found.generated)
    if csv:
        print_csv(table)
    elif len(table):
        print_blocks(found.blocks())
    else:
        say(f"No answer of wave {found.wave} has been coded yet.")
    if (table["method"] == "incomplete").any():
        note("An incomplete theme has no share: code the rest, or a random sample (`altruism survey sheet --sample`).")
    if found.outdated:
        note(f"Marks not counted, as a later download changed the answer: {found.outdated:,}. Use `sheet --uncoded`.")
    if unused := found.uncounted - found.outdated:
        note(f"Marks not counted, as their response, question or code is not analysed: {unused:,}.")
