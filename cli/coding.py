"""The commands for coding free text."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .arguments import AsCsv, Study, StudyOrSample, WaveName
from .output import note, note_generated, print_csv, print_frame, progress_bar, say

if TYPE_CHECKING:
    import pandas as pd

commands = typer.Typer()
codes = typer.Typer(help="Add, rename, merge or unmerge codes, keeping the work done.", no_args_is_help=True)
commands.add_typer(codes, name="code")

Label = Annotated[str, typer.Option(metavar="TEXT", help="What the report calls the theme.")]
Questions = Annotated[
    list[str] | None,
    typer.Option("--question", metavar="NAME", help="Code this question, which lets its text out. Repeatable."),
]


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
def merge(
    study: Study,
    workbook: Annotated[Path, typer.Argument(metavar="WORKBOOK", help="A workbook from `sheet` or `agreement`.")],
    revise: Annotated[bool, typer.Option("--revise", help="Let its marks replace this coder's earlier ones.")] = False,
    coder: Annotated[str | None, typer.Option(metavar="NAME", help="Who coded, if not whom it names.")] = None,
    wave: Annotated[str | None, typer.Option(metavar="NAME", help="The wave, if not the one it names.")] = None,
) -> None:
    """Read a coder's workbook back: all of it, or nothing."""
    from ..survey import merge_sheet

    merged = merge_sheet(study, workbook, wave=wave, coder=coder, revise=revise)
    note_generated(merged.generated)
    counts = f"{merged.added:,} added, {merged.revised:,} revised, {merged.unchanged:,} there already"
    say(f"Marks by {merged.coder} in wave {merged.wave}: {counts}.")
    if merged.notes:
        note(f"Notes stay in the workbook and were not stored: {', '.join(merged.notes)}.")


@commands.command()
def agreement(
    study: StudyOrSample = None,
    wave: WaveName = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write unresolved disagreements to this new .xlsx workbook.")
    ] = None,
    csv: AsCsv = False,
) -> None:
    """Show how coders agree, and write out their disagreements."""
    from .. import survey

    found = survey.agreement(study, wave)
    table, unresolved = found.statistics, found.statistics["unresolved"].sum()
    if out and unresolved:
        survey.adjudication_sheet(study, out, wave=wave)
    note_generated(found.generated)
    if csv:
        print_csv(table)
    elif table["answers"].any():
        shown = table[["question", "code", "answers", "coders"]].assign(
            agreement=_with_interval(table, "agreement", "agreement_", ".0%"),
            kappa=_with_interval(table, "kappa", "kappa_", ".2f"),
            alpha=_with_interval(table, "alpha", "alpha_", ".2f"),
            unresolved=table["unresolved"],
        )
        key = "95% intervals. Kappa is Cohen's for two coders, Fleiss' for more, and undefined if all marks are equal."
        print_frame(shown, f"Agreement in wave {found.wave}, on answers with two marks or more", key)
    else:
        say(f"No answer of wave {found.wave} has been coded by two coders yet.")
    if unresolved:
        step = f"Settle them in {out} and merge it." if out else "--out FILE writes them to a workbook."
        note(f"Unresolved disagreements, by the {found.rule} rule: {unresolved:,}. {step}")
        if reviews := (found.disagreements["review"].notna() & found.disagreements["final"].isna()).sum():
            note(f"Among them are rulings to review, as a coder has since revised her mark: {reviews:,}.")
    elif out:
        note("No disagreement is unresolved, so no workbook was written.")


@commands.command()
def suggest(
    source: Annotated[Path, typer.Argument(metavar="FILE|STUDY", help="A table of id, text, codes; or a study.")],
    codebook: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With a FILE: a table of code, label, description.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With a FILE: the CSV of id, codes to write.")
    ] = None,
    wave: WaveName = None,
    encoder: Annotated[
        str | None, typer.Option(metavar="NAME|DIR", help="An ONNX sentence encoder on Hugging Face or in a folder.")
    ] = None,
) -> None:
    """Suggest codes for the answers not yet coded. No text leaves this machine."""
    from ..data.errors import InputError
    from ..survey import suggest_codes, suggest_wave
    from ..survey.codebook import names_study

    with progress_bar("Reading the answers") as progress:
        if names_study(source) and not (codebook or out):
            found = suggest_wave(source, wave, encoder=encoder, progress=progress)
        elif codebook and out and not (wave or names_study(source)):
            found = suggest_codes(source, codebook, out, encoder=encoder, progress=progress)
        else:
            raise InputError(f"{source}: give a file with --codebook and --out, or a study folder without them.")
    note_generated(found.generated)
    if found.quality["coded"].any():
        shares = {name: found.quality[name].map("{:.2f}".format, "ignore") for name in ("precision", "recall", "f1")}
        print_frame(found.quality.assign(**shares), "Cross-validated quality on the coded answers")
    else:
        note("Nothing is coded yet: these come from the codebook alone, and their quality is unknown.")
    where = out or "the wave's suggestions.csv"
    say(f"Answers with suggestions: {len(found.suggestions):,}, in {where}, those most worth reading first.")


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
        shown = table.drop(columns=["label", "low", "high"]).assign(share=_with_interval(table, "share", "", ".1%"))
        print_frame(
            shown,
            f"Themes in wave {found.wave}",
            "Unresolved and uncoded count the gaps in a sample, if there is one. The 95% intervals allow for them.",
        )
    else:
        say(f"No answer of wave {found.wave} has been coded yet.")
    if (table["method"] == "incomplete").any():
        note("An incomplete theme has no share: code the rest, or a random sample (`altruism survey sheet --sample`).")
    if found.outdated:
        note(f"Marks not counted, as a later download changed the answer: {found.outdated:,}. Use `sheet --uncoded`.")
    if unused := found.uncounted - found.outdated:
        note(f"Marks not counted, as their response, question or code is not analysed: {unused:,}.")


@codes.command("add")
def add_code(
    study: Study,
    code: Annotated[str, typer.Argument(metavar="CODE", help="A short name, which heads its column in workbooks.")],
    label: Label = "",
    description: Annotated[str, typer.Option(metavar="TEXT", help="When the code applies, in a sentence.")] = "",
    questions: Questions = None,
) -> None:
    """Add a code. Answers coded so far are blank for it, not 0."""
    from .. import survey

    change = survey.add_code(study, code, label=label, description=description, questions=questions or ())
    say(f"Added {code}. The codes are now: {', '.join(change.codebook.names)}.")


@codes.command("rename")
def rename_code(
    study: Study,
    old: Annotated[str, typer.Argument(metavar="OLD", help="The code's name.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Its new name.")],
    label: Label = "",
) -> None:
    """Rename a code in the codebook and in every wave. Workbooks that are still out can be merged as before."""
    from .. import survey

    change = survey.rename_code(study, old, new, label=label)
    say(f"Renamed {old}. The codes are now: {', '.join(change.codebook.names)}.")


@codes.command("merge")
def merge_codes(
    study: Study,
    parts: Annotated[list[str], typer.Argument(metavar="CODE...", help="The codes to merge.")],
    into: Annotated[str, typer.Option(metavar="CODE", help="A new name, or a code that takes them in.")],
    label: Label = "",
) -> None:
    """Make one code of several. It is 1 where a coder gave any of them 1, and 0 where she gave all of them 0."""
    from .. import survey

    change = survey.merge_codes(study, parts, into, label=label)
    say(f"Merged into {into}. The codes are now: {', '.join(change.codebook.names)}.")
    if change.reopened:
        note(f"Marks to make again, as one part was 0 and another blank: {change.reopened:,}. Use `sheet --uncoded`.")


@codes.command("unmerge")
def unmerge_code(study: Study, code: Annotated[str, typer.Argument(metavar="CODE", help="A merged code.")]) -> None:
    """Undo a merge. The parts come back with their marks."""
    from ..survey.coding.editing import unmerge_code

    change = unmerge_code(study, code)
    say(f"Unmerged {code}. The codes are now: {', '.join(change.codebook.names)}.")
    if change.reopened:
        note(f"Marks made on the merged code alone, to make again: {change.reopened:,}. Use `sheet --uncoded`.")


def _with_interval(table: pd.DataFrame, name: str, prefix: str, shown: str) -> pd.Series:
    value, low, high = (
        table[column].map(f"{{:{shown}}}".format, "ignore").astype("str")
        for column in (name, f"{prefix}low", f"{prefix}high")
    )
    return value.fillna("–") + (" (" + low + " to " + high + ")").fillna("")
