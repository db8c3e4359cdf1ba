import json

import numpy as np
import onnx
import pytest

from altruism.data.errors import InputError
from altruism.survey.coding.machine.encoder import Encoder

POOLING, PROMPTS = "1_Pooling/config.json", "config_sentence_transformers.json"
TEXT = "rude cheap garage"


def declare(encoder, files):
    for name, content in files.items():
        (encoder / name).parent.mkdir(exist_ok=True)
        (encoder / name).write_text(json.dumps(content))
    return encoder


def words(encoder, text):
    """Each word's vector, straight from the network's weights."""
    vocabulary = json.loads((encoder / "tokenizer.json").read_text())["model"]["vocab"]
    table = onnx.numpy_helper.to_array(onnx.load(encoder / "model.onnx").graph.initializer[0])
    return table[[vocabulary[word] for word in text.split()]]


def assert_encodes_as(encoder, right):
    np.testing.assert_allclose(Encoder(encoder).encode([TEXT])[0], right / np.linalg.norm(right), atol=1e-3)


@pytest.mark.parametrize(
    ("declared", "pool"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda a, b, c: a),
        ({"pooling_mode_lasttoken": True}, lambda a, b, c: c),
        ({"pooling_mode_max_tokens": True}, lambda a, b, c: np.maximum(a, np.maximum(b, c))),
        ({"pooling_mode_mean_sqrt_len_tokens": True}, lambda a, b, c: (a + b + c) / 3**0.5),
        ({"pooling_mode": "weightedmean"}, lambda a, b, c: a + 2 * b + 3 * c),
    ],
)
def test_declared_pooling_is_followed_whatever_the_cache_holds(encoder, declared, pool):
    assert_encodes_as(encoder, words(encoder, TEXT).sum(axis=0))
    assert_encodes_as(declare(encoder, {POOLING: declared}), pool(*words(encoder, TEXT)))


@pytest.mark.parametrize(
    ("prompts", "default", "read"),
    [
        ({"classification": "price ", "own": "staff "}, "own", "staff "),
        ({"query": "price ", "Classification": "staff "}, None, "staff "),
        ({"query": "price ", "passage": "staff "}, None, "price "),
        ({"query": "price ", "document": ""}, None, ""),
    ],
)
def test_the_declared_prompt_goes_before_each_text(encoder, prompts, default, read):
    declare(encoder, {PROMPTS: {"prompts": prompts, "default_prompt_name": default}})
    assert_encodes_as(encoder, words(encoder, read + TEXT).sum(axis=0))


def test_no_more_tokens_are_read_than_the_encoder_declares(encoder):
    declare(encoder, {"sentence_bert_config.json": {"max_seq_length": 2}})
    assert_encodes_as(encoder, words(encoder, "rude cheap").sum(axis=0))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({POOLING: {"pooling_mode_cls_token": True, "pooling_mode_max_tokens": True}}, r"'cls\+max' pooling"),
        ({POOLING: {"pooling_mode": "attention"}}, "'attention' pooling"),
        ({"modules.json": [{"type": "models.Pooling", "path": "1_Pooling"}]}, "pooling that is not described"),
        ({PROMPTS: {"prompts": {"code": "a", "law": "b"}}}, "'code', 'law'.*default_prompt_name"),
        ({PROMPTS: {"prompts": {"sts": "a"}}, POOLING: {"include_prompt": False}}, "leaves out the prompt"),
        ({PROMPTS: {"prompts": 3}}, "cannot be read"),
    ],
)
def test_what_cannot_be_followed_is_refused_by_name(encoder, files, message):
    with pytest.raises(InputError, match=f"encoder.*{message}"):
        Encoder(declare(encoder, files))
