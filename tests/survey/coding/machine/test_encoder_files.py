"""Downloads by Hugging Face's own client, from a hub that these tests serve."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import numpy as np
import pytest
from huggingface_hub import constants, hf_api, hf_hub_download

from altruism.data.errors import InputError
from altruism.survey import suggest_wave
from altruism.survey.coding.machine.encoder import Encoder
from altruism.survey.settings.coding import DEFAULT_ENCODER

NAME, COMMIT = "some/encoder", "a" * 40
POOLING, NETWORK = "1_Pooling/config.json", "onnx/model_quantized.onnx"


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, parts = self.server, urlsplit(self.path).path.split("/")[1:]
        hub.requests.append(f"{self.command} {self.path}")
        is_listing, file = parts[0] == "api", "/".join(parts[4:])
        name = "/".join(parts[2:4] if is_listing else parts[:2])
        commit = next((part for part in parts if len(part) == len(COMMIT)), COMMIT)
        listing = {"id": name, "sha": commit, "siblings": [{"rfilename": each} for each in hub.files]}
        body = json.dumps(listing).encode() if is_listing else hub.files.get(file)
        if name not in (NAME, DEFAULT_ENCODER) or body is None or hub.fails(f"{self.command} {self.path}"):
            return self.send_error(404)
        self.send_response(200)
        self.send_header("X-Repo-Commit", commit)
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return self.wfile.write(body if self.command == "GET" else b"")

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(encoder, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.fails = [], lambda request: False
        server.files = {
            "tokenizer.json": (encoder / "tokenizer.json").read_bytes(),
            NETWORK: (encoder / "model.onnx").read_bytes(),
            "onnx/model.onnx": b"the larger network",
        }
        address = f"http://127.0.0.1:{server.server_port}"
        # The client reads its environment once, on import.
        settings = {
            "ENDPOINT": address,
            "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
            "HF_HUB_DISABLE_TELEMETRY": True,
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr(hf_api.api, "endpoint", address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def is_cls(encoder):
    return np.array_equal(*encoder.encode(["cheap", "cheap garage"]))


def test_the_first_run_fetches_the_pinned_small_network_and_later_runs_ask_nothing(hub, study):
    assert len(suggest_wave(study).suggestions) == 16
    fetched = [request.partition("/resolve/")[2] for request in hub.requests if request.startswith("GET /Xenova")]
    assert fetched == [f"751bff37182d3f1213fa05d7196b954e230abad9/{file}" for file in ("tokenizer.json", NETWORK)]
    hub.requests.clear()
    suggest_wave(study)
    assert hub.requests == []


@pytest.mark.parametrize("declared", [{}, {POOLING: b'{"pooling_mode_cls_token": true}'}])
def test_declarations_come_with_the_model_and_are_not_asked_for_again(hub, declared):
    hub.files |= declared
    Encoder(NAME)
    hub.requests.clear()
    assert (is_cls(Encoder(NAME)), hub.requests) == (bool(declared), [])


def test_a_model_that_was_cached_without_its_declarations_gets_them_once_the_hub_answers(hub):
    hub.files[POOLING] = b'{"pooling_mode_cls_token": true}'
    for file in ("tokenizer.json", NETWORK):
        hf_hub_download(NAME, file)
    hub.fails = lambda request: True
    assert not is_cls(Encoder(NAME))
    hub.fails = lambda request: False
    assert is_cls(Encoder(NAME))


def test_a_model_is_refused_before_its_network_is_fetched(hub):
    hub.files["modules.json"] = b'[{"type": "sentence_transformers.models.Dense"}]'
    with pytest.raises(InputError, match=r"some/encoder: modules\.json declares a 'Dense' module"):
        Encoder(NAME)
    del hub.files[NETWORK], hub.files["onnx/model.onnx"]
    with pytest.raises(InputError, match=r"some/encoder: has none of the files .*ONNX"):
        Encoder(NAME)
    assert [request for request in hub.requests if ".onnx" in request] == []


@pytest.mark.parametrize("failing", ["/api/", POOLING, NETWORK])
def test_a_failed_download_says_what_to_do_and_the_next_run_completes_it(hub, failing):
    hub.files[POOLING] = b'{"pooling_mode_cls_token": true}'
    hub.fails = lambda request: request.startswith("GET") and failing in request
    with pytest.raises(InputError, match=r"some/encoder: is not a folder, and could not be downloaded.*Check the name"):
        Encoder(NAME)
    hub.fails = lambda request: False
    assert is_cls(Encoder(NAME))
