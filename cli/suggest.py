"""The command that suggests codes, or imports them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from .arguments import WaveName
from .codebook import Encoder
from .output import note, note_generated, print_frame, progress_bar, say

if TYPE_CHECKING:
    import pandas as pd

commands = typer.Typer()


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
    encoder: Encoder = None,
    replace_imported: Annotated[
        bool, typer.Option("--replace-imported", help="Drop imported codes, and suggest our own again.")
    ] = False,
    machine_codes: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="With a STUDY: import another machine's codes.")
    ] = None,
    made_by: Annotated[
        str, typer.Option(metavar="NAME", help="With --from: the model, for reports. By default the file's name.")
    ] = "",
    question: Annotated[str, typer.Option(metavar="NAME", help="With --from: the question that was coded.")] = "",
    blank: Annotated[
        Literal["none", "uncoded"] | None, typer.Option(help="With --from: what a blank says of an answer's codes.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="With --from: the workbook's sheet.")] = None,
    independent: Annotated[
        bool, typer.Option("--independent", help="With --from: the machine never saw the coders' marks.")
    ] = False,
) -> None:
    """Suggest codes for the answers not yet coded, or import a model's. No text leaves this machine."""
    from ..data.errors import InputError
    from ..survey import suggest_codes, suggest_wave
    from ..survey.codebook import names_study

    for_study = {
        "wave": wave,
        "replace_imported": replace_imported,
        "machine_codes": machine_codes,
        "made_by": made_by,
        "question": question,
        "blank": blank,
        "sheet": sheet,
        "independent": independent,
    }
    with progress_bar("Reading the answers") as progress:
        if names_study(source) and not (codebook or out):
            found = suggest_wave(source, **for_study, encoder=encoder, progress=progress)
        elif codebook and out and not (any(for_study.values()) or names_study(source)):
            found = suggest_codes(source, codebook, out, encoder=encoder, progress=progress)
        elif machine_codes:
            raise InputError(f"{source}: --from needs a study folder, and takes no --codebook or --out.")
        else:
            raise InputError(f"{source}: give a file with --codebook and --out, or a study folder without them.")
    note_generated(found.generated)
    for line in found.notes:
        note(line)
    quality = found.quality.reindex(columns=found.quality.columns.union(["made_by", "missing"], sort=False))
    if len(ours := quality[quality["made_by"].isna()]):
        unknown = "Nothing is coded yet: these come from the codebook alone, and their quality is unknown."
        _print_quality(ours, "Cross-validated quality on the coded answers", unknown)
    for maker, imported in quality.groupby("made_by", sort=False):
        _print_imported(str(maker), imported)
    where, count = out or "the wave's suggestions.csv", (found.suggestions["codes"] != "").sum()
    say(f"Answers with suggestions: {count:,}, in {where}, those most worth reading first.")


def _print_imported(maker: str, quality: "pd.DataFrame") -> None:
    from ..survey.coding.store.scores import MOST_MISSING

    unknown = (
        f"The quality of the codes from {maker} is unknown, and they give no share, until a random sample is coded: "
        "see `altruism survey sheet --sample`."
    )
    _print_quality(quality, f"Quality of the model-labelled codes from {maker}, on the blind sample", unknown)
    for question, unused in quality[quality["missing"] > MOST_MISSING].groupby("questions", sort=False):
        note(
            f"{maker} lacks {unused['missing'].max():.0%} of the answers to {question!r}, so these codes are not used: "
            f"{', '.join(unused['code'])}. Import codes for all answers, also those that people have coded."
        )


def _print_quality(quality: "pd.DataFrame", title: str, unknown: str) -> None:
    if quality["coded"].any():
        shares = {name: quality[name].map("{:.2f}".format, "ignore") for name in ("precision", "recall", "f1")}
        print_frame(quality.drop(columns=["made_by", "missing"]).assign(**shares), title)
    else:
        note(unknown)
