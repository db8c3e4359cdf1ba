"""The commands that draft and change a codebook."""

from pathlib import Path
from textwrap import shorten
from typing import Annotated

import typer

from .arguments import Study, WaveName
from .output import note, note_generated, print_frame, progress_bar, say

commands = typer.Typer()
codes = typer.Typer(
    help="Add, accept, rename, group, merge or delete codes, keeping the work done.", no_args_is_help=True
)
commands.add_typer(codes, name="code")

Label = Annotated[str, typer.Option(metavar="TEXT", help="What the report calls the theme.")]
Questions = Annotated[
    list[str] | None,
    typer.Option("--question", metavar="NAME", help="Code this question, which lets its text out. Repeatable."),
]
Encoder = Annotated[
    str | None, typer.Option(metavar="NAME|DIR", help="An ONNX sentence encoder on Hugging Face or in a folder.")
]


@commands.command()
def propose(
    source: Annotated[Path, typer.Argument(metavar="STUDY|FILE", help="A study, or a table of id, text.")],
    themes: Annotated[int, typer.Option(metavar="N", help="The most themes to draft.")] = 30,
    out: Annotated[
        Path | None, typer.Option(metavar="CODEBOOK", help="The CSV to write. By default, the study's codebook.")
    ] = None,
    assigned: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a CSV of id, codes.")] = None,
    wave: WaveName = None,
    questions: Questions = None,
    encoder: Encoder = None,
) -> None:
    """Group the answers into draft themes. No text leaves this machine."""
    from ..data.errors import InputError
    from ..survey import propose_codes, propose_wave
    from ..survey.codebook import names_study

    with progress_bar("Reading the answers") as progress:
        options = {"themes": themes, "assigned": assigned, "encoder": encoder, "progress": progress}
        if names_study(source):
            found = propose_wave(source, out, wave=wave, questions=questions or (), **options)
        elif out and not (wave or questions):
            found = propose_codes(source, out, **options)
        else:
            raise InputError(f"{source}: a file needs --out, and takes neither --wave nor --question.")
    note_generated(found.generated)
    typical = ["\n".join(shorten(text, 90) for text in texts) for texts in found.themes["typical"]]
    shown = found.themes.assign(share=found.themes["share"].map("{:.0%}".format), typical=typical)
    print_frame(shown, "Machine-made themes, which count for nothing until a person accepts them")
    say(f"Wrote {len(shown)} proposed themes to {out or 'the codebook'}.")
    note("Accept the useful ones on the coding page or with `altruism survey code accept`.")
    note("Labels are lists of words. Write the report's own on the page, or with `survey code rename --label`.")


@codes.command("accept")
def accept_themes(
    study: Study, themes: Annotated[list[str], typer.Argument(metavar="THEME...", help="Proposed themes.")]
) -> None:
    """Make codes of proposed themes. No answer is marked by that."""
    from ..survey import accept_themes

    say(f"The codes are now: {', '.join(accept_themes(study, themes).codebook.names)}.")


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


@codes.command("group")
def group_codes(
    study: Study,
    members: Annotated[list[str], typer.Argument(metavar="CODE...", help="The codes to put in the group.")],
    group: Annotated[str, typer.Option("--as", metavar="TEXT", help='The group\'s label, or "" for no group.')],
) -> None:
    """Put codes in a group. Its net counts the answers that have any of them."""
    from ..survey import describe_code, read_codebook

    for code in list(map(read_codebook(study).find, members)):
        describe_code(study, code.name, group=group)
    say(f"In {f'the group {group}' if group.strip() else 'no group'}: {', '.join(members)}.")


@codes.command("delete")
def delete_code(study: Study, code: Annotated[str, typer.Argument(metavar="CODE", help="The code.")]) -> None:
    """Take a code out of the coding and of every output. Its marks stay stored."""
    from ..survey import delete_code

    codebook = delete_code(study, code).codebook
    say(f"Deleted {code}. The codes are now: {', '.join(codebook.names) or 'none'}.")
    if codebook.get(code):
        note("`altruism survey code restore` brings it back with its marks.")


@codes.command("restore")
def restore_code(study: Study, code: Annotated[str, typer.Argument(metavar="CODE", help="A deleted code.")]) -> None:
    """Bring a deleted code back, with its marks."""
    from ..survey import restore_code

    say(f"Restored {code}. The codes are now: {', '.join(restore_code(study, code).codebook.names)}.")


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
    from ..survey import unmerge_code

    change = unmerge_code(study, code)
    say(f"Unmerged {code}. The codes are now: {', '.join(change.codebook.names)}.")
    if change.reopened:
        note(f"Marks made on the merged code alone, to make again: {change.reopened:,}. Use `sheet --uncoded`.")
