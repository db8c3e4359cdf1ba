"""Suggested settings that merge the arms' blocks, written into `study.toml` as comments."""

import itertools
import re
import textwrap
from collections.abc import Collection, Sequence

import numpy as np
import tomlkit

from ...data.errors import name_key
from ..intake.responses import Responses
from ..intake.wave import Wave
from ..labels import labels_of
from .alternatives import Alternatives, Block, alternatives
from .study_file import comment

OFFERED = "Some blocks look like the arms of an experiment. study.toml has lines that would merge them, as comments."
_ADVICE = (
    "Nobody answered more than one of these {count} blocks, and their questions are alike. If they are arms, check the "
    "pairs, remove the `# ` before each setting, and give the arms and questions your own names. If people were put "
    "into them at random, add `randomised = true` to [survey.question.{arm}]."
)


def merge_offers(responses: Responses, wave: Wave) -> str:
    """The offer for each set of alternatives in a wave, or "" if it has none."""
    rows = np.flatnonzero(~responses.ids.index.isin(wave.excluded["row"]))
    read = [responses.answers(name).take(rows) for name in wave.released if name in responses.sources.columns]
    taken = set(map(name_key, (*responses.export.columns, *responses.decisions)))
    return "".join(_offer(found, taken) for found in alternatives(wave, read))


def _offer(found: Alternatives, taken: set[str]) -> str:
    arm = _unused("arm", taken)
    lines = [textwrap.indent(comment(_ADVICE.format(count=len(found.blocks), arm=arm), lines=4), "#")]
    arms = {block.questions[0].question.name: _telling(block) for block in found.blocks}
    lines.append(_setting(arm, "answered", _inline(arms)))
    texts = {answers.question.name: answers.question.text for block in found.blocks for answers in block.questions}
    labels = labels_of({text: text for text in texts.values()}, {})
    for copies in found.copies:
        names = [answers.question.name for answers in copies]
        wordings = dict.fromkeys(labels[texts[name]] for name in names if texts[name] != name)
        lines += [f"#{comment(wording, lines=1)}" for wording in wordings]
        lines.append(_setting(_unused(_shared_name(names, taken), taken), "first_of", tomlkit.item(names).as_string()))
    merged = {answers.question.name for copies in found.copies for answers in copies}
    if alone := [name for name in texts if name not in merged]:
        lines.append(textwrap.indent(comment(f"No copy was found of {', '.join(alone)}.", lines=2), "#"))
    return "\n" + "".join(lines)


def _telling(block: Block) -> list[str]:
    """As few of a block's first questions as tell all its people."""
    names, untold = [], block.people
    for answers in block.questions:
        if (untold & answers.answered).any():
            names.append(answers.question.name)
            untold = untold & ~answers.answered
    return names


def _inline(arms: dict[str, list[str]]) -> str:
    table = tomlkit.inline_table()
    table.update({arm: names if len(names) > 1 else names[0] for arm, names in arms.items()})
    return table.as_string()


def _setting(question: str, name: str, value: str) -> str:
    return f"# [survey.question.{tomlkit.key(question).as_string()}]\n# {name} = {value}\n"


def _shared_name(names: Sequence[str], taken: Collection[str] = ()) -> str:
    """The words that the names have in common, if they make a name.

    >>> _shared_name(["ctrl_blame_1", "expl_blame_1"]), _shared_name(["Q4_1", "Q9_1"])
    ('blame_1', 'Q4_1_merged')
    """
    first, *others = (re.findall(r"[^\W_]+", name) for name in names)
    shared = "_".join(word for word in first if all(word in words for words in others))
    if len(shared) < 2 or not shared[:2].isalpha():
        return "_".join([*first[:6], "merged"])
    return f"{shared}_merged" if name_key(shared) in taken else shared


def _unused(name: str, taken: set[str]) -> str:
    names = itertools.chain([name], (f"{name}_{number}" for number in itertools.count(2)))
    unused = next(each for each in names if name_key(each) not in taken)
    taken.add(name_key(unused))
    return unused
