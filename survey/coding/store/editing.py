"""Changing the codebook without losing the coding.

A change takes effect in the one write of `codebook.csv`, which remembers a code's former names and a merged code's
parts. So workbooks that are still out are read correctly. Any marks that a change needs are stored before that write,
and mean the same without it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ....data.errors import InputError, find_name
from ....data.files import locked
from ....data.results import Result
from ....data.study import Study, StudySource, own_study
from ...codebook import Code, Codebook, code_key, read_codebook, write_codebook
from ...intake.wave import Wave
from ...intake.waves import load_waves
from .coded import CodedWave, all_questions, coding_of
from .marks import ADJUDICATED, read_marks, write_marks
from .merged_codes import handed_down, overtaken
from .quotes import move_quotes
from .recording import record


@dataclass(frozen=True, eq=False)
class CodebookChange(Result):
    """The new codebook. `reopened` counts the marks that the change left blank, to be coded again."""

    codebook: Codebook
    reopened: int = 0


def add_code(
    study: StudySource,
    code: str,
    *,
    label: str = "",
    description: str = "",
    questions: Sequence[str] = (),
    group: str = "",
) -> CodebookChange:
    """Add a code to the codebook. Answers that were coded before are blank for it, not 0.

    Args:
        study: See `altruism.survey`.
        code: The code's name.
        label: What the report calls it. By default, its name.
        description: What coders are told about it.
        questions: The questions that it applies to. By default, all that are being coded.
        group: A heading that it shares with other codes. The report gives the share with any code of the group.

    Returns:
        A `CodebookChange`, with the new codebook.

    Example:
        >>> change = add_code(init_study("study"), "humour", description="Shares it because it is funny.")
        >>> [code.name for code in change.codebook]
        ['creators', 'charity', 'politics', 'harm', 'privacy', 'humour']
    """
    questions = [questions] if isinstance(questions, str) else questions
    study = own_study(study)
    with locked(study.folder):
        asked = all_questions(study) if questions else ()
        named = tuple(find_name("question", question, asked) for question in questions)
        added = Code(code.strip(), label or code, description, named, group=group.strip())
        return CodebookChange(write_codebook(study, read_codebook(study).replacing([], [added])))


def rename_code(study: StudySource, old: str, new: str, *, label: str = "") -> CodebookChange:
    """Give a code another name, in the codebook and in every wave.

    Args:
        study: See `altruism.survey`.
        old, new: Its present name and its new one.
        label: Its new label, if that changes too.

    Returns:
        A `CodebookChange`, with the new codebook.

    Example:
        >>> [code.name for code in rename_code(init_study("study"), "charity", "causes").codebook]
        ['creators', 'causes', 'politics', 'harm', 'privacy']
    """
    return change_code(study, old, lambda code: renamed(code, new, label))


def describe_code(
    study: StudySource, code: str, *, label: str = "", description: str | None = None, group: str | None = None
) -> CodebookChange:
    """Change a code's label, description or group. What is not given stays as it is.

    Args:
        study: See `altruism.survey`.
        code: The code's name.
        label, description, group: As in `add_code`.

    Returns:
        A `CodebookChange`, with the new codebook.

    Example:
        >>> describe_code(init_study("study"), "charity", label="Good causes").codebook.get("charity").label
        'Good causes'
    """
    given = {"label": label or None, "description": description, "group": group and group.strip()}
    changes = {part: text for part, text in given.items() if text is not None}
    return change_code(study, code, lambda old: replace(old, **changes))


def change_code(study: StudySource, name: str, change: Callable[[Code], Code]) -> CodebookChange:
    """Replace a code with what `change` makes of it, as it is stored at that moment."""
    study = own_study(study)
    with locked(study.folder):
        before = read_codebook(study)
        new = change(old := _in_use(before, name))
        after = write_codebook(study, before.replacing([old], [new]))
        if new.name != old.name:
            _respell_marks(study, after)
        return CodebookChange(after)


def renamed(code: Code, name: str, label: str = "") -> Code:
    """The code under another name. It still answers to the old one."""
    formerly = tuple(former for former in (*code.formerly, code.name) if code_key(former) != code_key(name))
    return replace(code, name=name.strip(), label=label or _label_as(code, name.strip()), formerly=formerly)


def accept_themes(study: StudySource, themes: Sequence[str]) -> CodebookChange:
    """Turn proposed themes into codes. This marks no answers.

    Args:
        study: See `altruism.survey`.
        themes: The names of themes that `propose_wave` put in the codebook.

    Returns:
        A `CodebookChange`, with the new codebook.

    Example:
        >>> study = init_study("study")
        >>> drafts = propose_wave(study, themes=3).themes["code"].tolist()  # doctest: +SKIP
        >>> change = accept_themes(study, drafts[:1])  # doctest: +SKIP
    """
    study = own_study(study)
    with locked(study.folder):
        codebook = read_codebook(study)
        accepted = [replace(draft, proposed="", place=math.inf) for draft in _drafts(codebook, themes)]
        return CodebookChange(write_codebook(study, codebook.replacing([], accepted)))


def discard_themes(study: StudySource, themes: Sequence[str]) -> CodebookChange:
    """Take proposed themes out of the codebook.

    Args:
        study: See `altruism.survey`.
        themes: The names of themes that `propose_wave` put in the codebook.

    Returns:
        A `CodebookChange`, with the new codebook.

    Example:
        >>> study = init_study("study")
        >>> drafts = propose_wave(study, themes=3).themes["code"].tolist()  # doctest: +SKIP
        >>> change = discard_themes(study, drafts)  # doctest: +SKIP
    """
    study = own_study(study)
    with locked(study.folder):
        codebook = read_codebook(study)
        unwanted = _drafts(codebook, themes)
        kept = tuple(draft for draft in codebook.proposed if draft not in unwanted)
        return CodebookChange(write_codebook(study, replace(codebook, proposed=kept)))


def _drafts(codebook: Codebook, names: Sequence[str]) -> list[Code]:
    drafts = {draft.name: draft for draft in codebook.proposed}
    names = [names] if isinstance(names, str) else names
    return list(dict.fromkeys(drafts[find_name("proposed theme", name, drafts, codebook.source)] for name in names))


def merge_codes(study: StudySource, codes: Sequence[str], into: str, *, label: str = "") -> CodebookChange:
    """Make one code of several. `unmerge_code` undoes it.

    A coder's mark is 1 where she gave any of them 1, and 0 where she gave all of them 0. Their own marks are kept.

    Args:
        study: See `altruism.survey`.
        codes: The names of the codes to merge.
        into: A new name, or an existing code that takes them in.
        label: What the report calls the merged code. By default, their labels joined.

    Returns:
        A `CodebookChange`, with the new codebook.

    Example:
        >>> change = merge_codes(init_study("study"), ["politics", "harm"], into="distaste")
        >>> [code.name for code in change.codebook]
        ['creators', 'charity', 'distaste', 'privacy']
    """
    study = own_study(study)
    with locked(study.folder):
        before = read_codebook(study)
        parts = list(dict.fromkeys(_in_use(before, name) for name in ([into, *codes] if before.get(into) else codes)))
        if len(parts) < 2:
            raise InputError("Name at least two codes to merge. To change one code's name, rename it.")
        questions = dict.fromkeys(question for part in parts for question in part.questions)
        merged = Code(
            name=into.strip(),
            label=label or " / ".join(dict.fromkeys(_label_as(part, into) for part in parts)),
            description=" ".join(part.description for part in parts).strip(),
            questions=tuple(questions) if all(part.questions for part in parts) else (),
            parts=tuple(parts),
            group=parts[0].group if len({code_key(part.group) for part in parts}) == 1 else "",
            place=min(part.place for part in parts),
        )
        after, waves = before.replacing(parts, [merged]), load_waves(study)
        for coded in (coding_of(study, wave, before) for wave in waves):
            if len(stale := overtaken(merged, coded.current, coded.settings.rule, coded.is_meant)):
                record(coded, stale)
        lost = _readings(study, waves, before, parts) - _readings(study, waves, after, [merged])
        return CodebookChange(write_codebook(study, after), max(lost, 0))


def unmerge_code(study: StudySource, code: str) -> CodebookChange:
    """Undo `merge_codes`. A 0 that was given to the merged code holds for each part.

    Where it was given 1 and no part has a 1, the answer is to be coded again. That 1 counts if the merge is redone.

    Args:
        study: See `altruism.survey`.
        code: The merged code's name.

    Returns:
        A `CodebookChange`, with the new codebook.

    Example:
        >>> study = init_study("study")
        >>> merged = merge_codes(study, ["politics", "harm"], into="distaste")
        >>> [code.name for code in unmerge_code(study, "distaste").codebook]
        ['creators', 'charity', 'politics', 'harm', 'privacy']
    """
    study = own_study(study)
    with locked(study.folder):
        before = read_codebook(study)
        if not (merged := _in_use(before, code)).parts:
            raise InputError(f"{before.source}: lists no codes as merged into {merged.name!r}.")
        _respell_marks(study, before)  # store the merged code's marks under its parts' names before it is removed
        after, waves = before.replacing([merged], merged.parts), load_waves(study)
        for wave in waves:
            _hand_down(study, wave, before, merged)
        _quote_parts(study, before, merged)
        lost = _readings(study, waves, before, [merged], 1) - _readings(study, waves, after, merged.parts, 1)
        return CodebookChange(write_codebook(study, after), max(lost, 0))


def delete_code(study: StudySource, code: str) -> CodebookChange:
    """Take a code out of the coding and of every output. Its marks stay stored, for `restore_code`.

    Args:
        study: See `altruism.survey`.
        code: The code's name.

    Returns:
        A `CodebookChange`, with the new codebook.

    Example:
        >>> [code.name for code in delete_code(init_study("study"), "privacy").codebook]
        ['creators', 'charity', 'politics', 'harm']
    """
    study = own_study(study)
    with locked(study.folder):
        before = read_codebook(study)
        old = _in_use(before, code)
        after = before.replacing([old], [])
        if old.parts or any(_is_named(old, coding_of(study, wave, before)) for wave in load_waves(study)):
            after = replace(after, deleted=(*after.deleted, old))
        return CodebookChange(write_codebook(study, after))


def restore_code(study: StudySource, code: str) -> CodebookChange:
    """Bring a deleted code back, with its marks. Answers that were coded meanwhile are blank for it.

    Args:
        study: See `altruism.survey`.
        code: The deleted code's name.

    Returns:
        A `CodebookChange`, with the new codebook.

    Example:
        >>> study = init_study("study")
        >>> deleted = delete_code(study, "privacy")
        >>> [code.name for code in restore_code(study, "privacy").codebook]
        ['creators', 'charity', 'politics', 'harm', 'privacy']
    """
    study = own_study(study)
    with locked(study.folder):
        before = read_codebook(study)
        deleted = {each.name: each for each in before.deleted}
        old = deleted.pop(find_name("deleted code", code, deleted, before.source))
        after = replace(before, deleted=tuple(deleted.values())).replacing([], [old])
        return CodebookChange(write_codebook(study, after))


def _in_use(codebook: Codebook, name: str) -> Code:
    if (code := codebook.find(name)) in codebook.deleted:
        raise InputError(f"{codebook.source}: the code {code.name!r} was deleted. Restore it first.")
    return code


def _is_named(code: Code, coded: CodedWave) -> bool:
    """Whether any mark or quote names the code."""
    marked = (name for stored in coded.stored["code"].unique() for name in stored.split("|"))
    return code in map(coded.codebook.get, [*marked, *(quote.code for quote in coded.settings.quote)])


def _quote_parts(study: Study, before: Codebook, merged: Code) -> None:
    """Put each quote of a merged code under a part that its answer has, before that code's name is gone."""
    after = before.replacing([merged], merged.parts)
    waves = [coding_of(study, wave, after) for wave in load_waves(study)]

    def part_for(respondent: str, question: str, code: str) -> str:
        if before.get(code) != merged:
            return code
        had = [part for part in merged.parts if any(each.has(respondent, question, part.name) for each in waves)]
        named = after.get(code)
        return had[0].name if had and named not in had else code if named else ""

    move_quotes(study, lambda quote: part_for(quote.respondent, quote.question, quote.code))


def _label_as(code: Code, name: str) -> str:
    return name if code.label == code.name else code.label


def _hand_down(study: Study, wave: Wave, codebook: Codebook, merged: Code) -> None:
    """Store what the marks on a merged code say of its parts. Rulings go last, as they record the coders' marks."""
    for are_rulings in (False, True):
        coded = coding_of(study, wave, codebook)
        marks = handed_down(merged, coded.current, coded.settings.rule, coded.is_meant)
        if len(marks := marks[(marks["coder"] == ADJUDICATED) == are_rulings]):
            record(coded, marks)


def _readings(study: Study, waves: Sequence[Wave], codebook: Codebook, codes: Sequence[Code], least: int = 0) -> int:
    """How often a coder has given an answer a mark of at `least` this value for any of the codes."""
    marks = (coding_of(study, wave, codebook).marks for wave in waves)
    theirs = (each[each["code"].isin([code.name for code in codes]) & (each["value"] >= least)] for each in marks)
    return sum(len(each.drop_duplicates(["row", "coder"])) for each in theirs)


def _respell_marks(study: Study, codebook: Codebook) -> None:
    for wave in load_waves(study):
        if len(marks := read_marks(wave.folder, codebook)):
            write_marks(wave.folder, marks)
