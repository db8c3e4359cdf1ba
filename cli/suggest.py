"""The command that suggests codes."""

from pathlib import Path
from typing import Annotated

import typer

from .arguments import WaveName
from .codebook import Encoder
from .output import note, note_generated, print_frame, progress_bar, say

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
