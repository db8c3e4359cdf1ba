"""How an encoder makes one vector of a text, as its sentence-transformers files declare it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from ....data.errors import InputError, listing
from ....data.files import StrPath

MOST_TOKENS = 256

_MODULES, _PROMPTS, _LIMITS = "modules.json", "config_sentence_transformers.json", "sentence_bert_config.json"
_POOLING = "1_Pooling/config.json"
DECLARATIONS = (_MODULES, _POOLING, _PROMPTS, _LIMITS)

_KNOWN_MODULES = ("Transformer", "Pooling", "Normalize")
_POOLS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "mean": lambda tokens: tokens.mean(axis=0),
    "mean_sqrt_len": lambda tokens: tokens.mean(axis=0),  # the same, once it has length 1
    "weightedmean": lambda tokens: np.average(tokens, axis=0, weights=np.arange(1, len(tokens) + 1)),
    "cls": lambda tokens: tokens[0],
    "lasttoken": lambda tokens: tokens[-1],
    "max": lambda tokens: tokens.max(axis=0),
}
_OUR_TASKS = ("classification", "sts", "clustering")
_DOCUMENTS = ("document", "passage", "corpus")
_Declared = TypeVar("_Declared")


class _Module(msgspec.Struct):
    type: str
    path: str = ""


class _Prompts(msgspec.Struct):
    prompts: dict[str, str | None] = {}
    default_prompt_name: str | None = None


class _Limits(msgspec.Struct):
    max_seq_length: int | None = None
    do_lower_case: bool = False


@dataclass(frozen=True)
class Recipe:
    """The defaults are for an encoder that declares nothing."""

    pooling: str = "mean"
    prompt: str = ""
    tokens: int = MOST_TOKENS
    lower_case: bool = False

    def prepared(self, text: str) -> str:
        return (self.prompt + text).lower() if self.lower_case else self.prompt + text

    def pooled(self, tokens: np.ndarray) -> np.ndarray:
        return _POOLS[self.pooling](tokens)


def read_recipe(folder: Path, name: StrPath) -> Recipe:
    """What the files in `folder` declare. The encoder is refused, by its `name`, if that cannot be done here."""
    for module in _read(folder / _MODULES, list[_Module], b"[]"):
        kind = module.type.rpartition(".")[2]
        if kind not in _KNOWN_MODULES:
            raise _refusal(name, _MODULES, f"a {kind!r} module")
        if kind == "Pooling" and not (f"{module.path}/config.json" == _POOLING and (folder / _POOLING).is_file()):
            raise _refusal(name, _MODULES, f"pooling that is not described in {_POOLING}")
    pooling, limits = _read(folder / _POOLING, dict[str, Any]), _read(folder / _LIMITS, _Limits)
    prompt = _prompt(_read(folder / _PROMPTS, _Prompts), name)
    if prompt and not pooling.get("include_prompt", True):
        raise _refusal(name, _POOLING, "pooling that leaves out the prompt (include_prompt)")
    return Recipe(
        _mode(pooling, name), prompt, min(limits.max_seq_length or MOST_TOKENS, MOST_TOKENS), limits.do_lower_case
    )


def _read(file: Path, kind: type[_Declared], absent: bytes = b"{}") -> _Declared:
    try:
        return msgspec.json.decode(file.read_text("utf-8-sig") if file.is_file() else absent, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{file}: cannot be read ({error}). Correct it, or download the encoder again.") from None


def _mode(pooling: dict[str, Any], name: StrPath) -> str:
    """Some files name the mode, and others have a switch for each."""
    switched = [
        key.removeprefix("pooling_mode_") for key in pooling if key.startswith("pooling_mode_") and pooling[key]
    ]
    given = pooling.get("pooling_mode") or switched or "mean"
    modes = [str(mode).lower() for mode in (given if isinstance(given, list) else [given])]
    mode = "+".join(mode.removesuffix("_tokens").removesuffix("_token") for mode in modes)
    if mode not in _POOLS:
        raise _refusal(name, _POOLING, f"{mode!r} pooling")
    return mode


def _prompt(declared: _Prompts, name: StrPath) -> str:
    """The default prompt, or else the one for comparing texts of one kind."""
    prompts = {key.lower(): text or "" for key, text in declared.prompts.items()}
    if declared.default_prompt_name:
        chosen = declared.default_prompt_name.lower()
    elif tasks := [task for task in _OUR_TASKS if task in prompts]:
        chosen = tasks[0]
    elif any(map(prompts.get, _DOCUMENTS)):  # it was never trained on a bare text
        chosen = "query"
    elif any(text for key, text in prompts.items() if "query" not in key):
        chosen = None
    else:
        return ""
    if chosen not in prompts:
        raise InputError(
            f"{name}: {_PROMPTS} does not say which of its prompts ({listing(declared.prompts)}) is for short "
            "answers. Name one as `default_prompt_name` in a copy of its folder, or name another encoder."
        )
    return prompts[chosen]


def _refusal(name: StrPath, file: str, declared: str) -> InputError:
    return InputError(f"{name}: {file} declares {declared}, which is not supported. Name another encoder.")
