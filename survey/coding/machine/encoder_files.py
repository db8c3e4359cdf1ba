"""An encoder's files: in a folder, or fetched once from Hugging Face."""

from dataclasses import dataclass
from pathlib import Path

import huggingface_hub

from ....data.errors import InputError, listing
from ....data.files import StrPath
from ...settings.coding import DEFAULT_ENCODER
from .pooling import DECLARATIONS, Recipe, read_recipe

# A model's owner may change it, and suggestions would change with it. These declare nothing.
_REVISIONS = {DEFAULT_ENCODER: "751bff37182d3f1213fa05d7196b954e230abad9"}
_TOKENIZER = "tokenizer.json"
# Eight-bit weights come first: they suggest as well, at a third of the time and a quarter of the download.
_NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_SECONDS_TO_ANSWER = 10


@dataclass(frozen=True)
class EncoderFiles:
    tokenizer: Path
    network: Path
    recipe: Recipe


def encoder_files(source: StrPath) -> EncoderFiles:
    folder = Path(source) if Path(source).is_dir() else _from_hub(str(source))
    tokenizer, network = _needed(source, _present(folder))
    return EncoderFiles(folder / tokenizer, folder / network, read_recipe(folder, source))


def _present(folder: Path) -> list[str]:
    return [file for file in (_TOKENIZER, *_NETWORKS) if (folder / file).is_file()]


def _needed(source: StrPath, present: list[str]) -> tuple[str, str]:
    """The tokenizer and the best network among the files that a model has."""
    for files in ([_TOKENIZER], _NETWORKS):
        if set(files).isdisjoint(present):
            raise InputError(f"{source}: has none of the files {listing(files)}. Name a sentence encoder in ONNX form.")
    return _TOKENIZER, next(file for file in _NETWORKS if file in present)


def _from_hub(name: str) -> Path:
    """The model's folder in the cache. One that was downloaded before needs no network."""
    cached = None
    try:
        cached = _cached(name)
        if cached and (name in _REVISIONS or _receipt(cached).exists()):
            return cached
        return _download(name, cached.name if cached else _REVISIONS.get(name))
    except InputError:
        raise
    except Exception as error:  # the client passes on the errors of whichever HTTP library it uses
        if cached:
            return cached
        raise InputError(
            f"{name}: is not a folder, and could not be downloaded from Hugging Face "
            f"({str(error).strip().partition(chr(10))[0]}). Check the name and the connection, or name a folder."
        ) from None


def _cached(name: str) -> Path | None:
    tokenizer = huggingface_hub.try_to_load_from_cache(name, _TOKENIZER, revision=_REVISIONS.get(name))
    folder = Path(tokenizer).parent if isinstance(tokenizer, str) else None
    return folder if folder and set(_present(folder)) & set(_NETWORKS) else None


def _download(name: str, revision: str | None) -> Path:
    listed = huggingface_hub.HfApi().model_info(name, revision=revision, timeout=_SECONDS_TO_ANSWER).siblings or ()
    present = [file.rfilename for file in listed]
    tokenizer, network = _needed(name, present)
    folder = Path(huggingface_hub.hf_hub_download(name, tokenizer, revision=revision)).parent
    for file in filter(present.__contains__, DECLARATIONS):
        huggingface_hub.hf_hub_download(name, file, revision=revision)
    read_recipe(folder, name)  # any refusal comes before the long download
    huggingface_hub.hf_hub_download(name, network, revision=revision)
    _receipt(folder).touch()
    return folder


def _receipt(folder: Path) -> Path:
    """Tells a model that declares nothing from one that is in the cache without its declarations."""
    return huggingface_hub.cached_assets_path("user-altruism", "downloads") / folder.name
