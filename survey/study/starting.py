"""Starting a study folder: a copy of the sample, or a draft from an export."""

import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ...data.errors import InputError
from ...data.files import StrPath, copy_as_private, read_text, replacing, write_bytes
from ...data.study import CODEBOOK_FILE, SAMPLE_FOLDER, STUDY_FILE, Study, open_study
from ..intake.consent import consent_of
from ..intake.doubts import doubts
from ..intake.waves import build_wave
from ..settings.conditions import Conditions, Wanted
from .adding import wave_notes
from .addition import Addition, is_same, plan_addition
from .drafting import drafted_tables, opening
from .merge_offers import OFFERED, merge_offers
from .storing import store


@dataclass(frozen=True)
class NewStudy(Study):
    """A study, with `notes` on how its export was read: what drops rows, what is held back, what is still open."""

    notes: tuple[str, ...] = ()


def init_study(
    folder: StrPath,
    export: StrPath | None = None,
    prolific: StrPath | None = None,
    definition: StrPath | None = None,
    *,
    consent: Mapping[str, str | list[str]] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> NewStudy:
    """Start a study folder, from an export or as a copy of the generated sample study.

    No file is overwritten, and a study is either written whole or not at all.

    Args:
        folder: Where the study goes.
        export: The path of a survey platform's export, from which the study is drafted. Without it, the sample is
            copied.
        prolific, definition, sheet, encoding: See `altruism.survey`.
        consent: The consent question with the answers that agree, as in `{"Q1": "I agree"}`. `{}` says that there is
            none.

    Returns:
        The new study, which other functions take as `study`. Its `notes` say what to check.

    Example:
        >>> pd.DataFrame({"agrees": ["Yes", "No"] * 10}).to_csv("answers.csv", index=False)
        >>> init_study("study", "answers.csv").file.name
        'study.toml'
    """
    folder, notes = Path(folder), []
    if export is None and (prolific or definition or sheet or encoding or consent is not None):
        raise InputError("These options say how to read an export. Name that too, with --from.")
    _refuse_to_overwrite(folder / STUDY_FILE)
    with tempfile.TemporaryDirectory() as scratch:
        source = SAMPLE_FOLDER if export is None else Path(scratch)
        if export is not None:
            try:
                plan = partial(_planned, source, (export, prolific, definition, None, sheet, encoding))
                notes = _draft(source, plan, consent)
            except InputError as error:  # the scratch folder's name means nothing to the user
                raise InputError(str(error).replace(f"{source / STUDY_FILE}, ", "")) from None
        _copy(source, folder)
    return NewStudy(**vars(open_study(folder)), notes=tuple(notes))


def _planned(folder: Path, download: tuple[Any, ...], consent: Conditions | None) -> Addition:
    write_bytes(folder / STUDY_FILE, opening(consent).encode())
    return plan_addition(open_study(folder), *download)


def _draft(
    folder: Path, plan: Callable[[Conditions | None], Addition], agreeing: Mapping[str, str | list[str]] | None
) -> list[str]:
    file, addition, consent = folder / STUDY_FILE, plan(None), None
    if agreeing is not None:
        answers = {name: Wanted.model_validate({"one_of": own}).one_of for name, own in agreeing.items()}
        addition = plan(consent := consent_of(addition.responses).settled_by(answers))
    wave, found = build_wave(addition.downloads, addition.position), consent_of(addition.responses)
    store(addition, wave)
    text = read_text(file).replace(
        opening(consent).rstrip(), opening(consent if found.unclear else found.rule or consent).rstrip()
    )
    in_doubt = (name for name in addition.responses.sources.columns if addition.responses.decision(name).doubt)
    offers = merge_offers(addition.responses, wave)
    write_bytes(file, (text + offers + drafted_tables(wave, in_doubt)).encode())
    write_bytes(folder / CODEBOOK_FILE, b"code,label,description,questions\n")
    dropped = [
        f"{step} {count:,}" for step, count in zip(wave.flow["step"], wave.flow["dropped"], strict=True) if count
    ]
    kept = f"Wave {wave.name} has {len(wave.respondents):,} respondents" + (
        f". Dropped: {'; '.join(dropped)}." if dropped else "."
    )
    notes = [kept, *wave_notes(addition, wave), wave.consent, *doubts(addition.responses)]
    return list(dict.fromkeys([*notes, OFFERED] if offers else notes))


def _copy(source: Path, folder: Path) -> None:
    files = sorted((file for file in source.rglob("*") if file.is_file()), key=lambda file: file.name == STUDY_FILE)
    targets = {file: folder / file.relative_to(source) for file in files}
    for file, target in targets.items():
        if not is_same(file, target):
            _refuse_to_overwrite(target)
    for file, target in targets.items():
        with replacing(target) as draft:
            copy_as_private(file, draft)


def _refuse_to_overwrite(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path}: exists already, and would be overwritten. Choose another folder.")
