"""Sentence embeddings: with the real model where it can be fetched, and with stand-ins for the hub and the library."""

import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from active_labeller.features import bert, embeddings, hub
from active_labeller.features.embeddings import DEFAULT_MODEL, MODELS, embed, is_fetched
from active_labeller.features.guessing import Column
from active_labeller.features.matrix import Features, ModelEmbedder
from active_labeller.features.windows import MAX_PIECES
from alcore.errors import InputError

MESSAGES = ["win a prize", "prize for you", "see you at home", "home at six"]
# The first numbers of each text's vector, as sentence-transformers 6.3 gives them.
REFERENCE = json.loads((Path(__file__).parent / "reference_embeddings.json").read_text(encoding="utf-8"))


class Stop(Exception):
    pass


def stop(*_):
    raise Stop


@pytest.fixture(autouse=True)
def nothing_loaded(monkeypatch):
    monkeypatch.setattr(embeddings, "_loadings", {})


@pytest.fixture
def extra(monkeypatch):
    """A sentence-transformers whose models count two words among a text's first 62. Gives the texts it read."""
    seen = []

    def encode(texts, **_):
        seen.extend(texts)
        return np.array([[text.split()[:62].count(word) for word in ("prize", "home")] for text in texts], "f4")

    def load(name, trust_remote_code, **_):
        if name == "absent" or trust_remote_code:
            raise OSError("no such model")
        tokenizer = SimpleNamespace(tokenize=str.split, convert_tokens_to_string=" ".join)
        return SimpleNamespace(encode=encode, tokenizer=tokenizer, max_seq_length=64)

    monkeypatch.setitem(sys.modules, "sentence_transformers", SimpleNamespace(SentenceTransformer=load))
    monkeypatch.setattr(hub, "check_connection", lambda _: None)
    return seen


def test_the_vectors_are_those_of_sentence_transformers(real_model):
    vectors = embed(list(REFERENCE), real_model, None)
    assert (vectors.shape[1], vectors.dtype) == (384, np.float16)
    np.testing.assert_allclose(vectors[:, :8], list(REFERENCE.values()), atol=5e-4)


def test_a_vector_does_not_depend_on_the_other_texts(real_model):
    texts = ["lost card", "", "card " * 300, "new pin", "lost card", *MESSAGES]
    alone = np.vstack([embed([text], real_model, None) for text in texts])
    np.testing.assert_allclose(embed(texts, real_model, None), alone, atol=1e-6, rtol=1e-3)
    assert embed([], real_model, None).shape == (0, 384)


def test_a_long_text_is_read_up_to_the_limit(real_model):
    rain, football = "It rained all day . ", "The striker scored twice . "
    full = rain * (MAX_PIECES // 5 + 1)
    texts = [rain * 60 + football * 60, rain * 120, football, full + rain, full + football * 50]
    mixed, plain, sport, one, other = embed(texts, real_model, None).astype("f4")
    assert mixed @ sport > plain @ sport + 0.2
    assert np.linalg.norm(mixed) == pytest.approx(1, abs=1e-3)
    np.testing.assert_allclose(one, other, atol=1e-6, rtol=1e-3)


def test_progress_rises_to_the_end_and_may_stop_the_work(real_model):
    shares = []
    embed(MESSAGES, real_model, None, lambda share, _: shares.append(share))
    assert shares == sorted(shares) and shares[-1] == 1 and 0 < shares[-2] < 1
    with pytest.raises(Stop):
        embed(MESSAGES, real_model, None, lambda share, _: share and stop())


def test_embeddings_bring_together_texts_that_share_no_word(real_model):
    frame = pd.DataFrame({"x": ["my puppy barks", "a dog howled", "shares fell sharply", "stock market crash"] * 5})
    frame["x"] += [f" {'.' * row}" for row in range(len(frame))]
    words = Features.fit(frame, {"x": Column("text")}, None)
    features = words.with_embeddings(frame, ModelEmbedder(real_model, None))
    nearest = (features.matrix[:, features.text_columns] @ features.place(["pets", "finance"]).T).argmax(axis=1)
    assert nearest.tolist() == [0, 0, 1, 1] * 5


@contextmanager
def mock_hub(folder):
    """Serves the folder's files as any model's. Gives its address and the requests' user agents."""
    agents = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            agents.append(self.headers["User-Agent"])
            if folder is None:
                return None
            file = folder / self.path.partition("/main/")[2]
            self.send_response(200)
            self.send_header("Content-Length", str(file.stat().st_size))
            self.send_header("ETag", str(file.stat().st_size))
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header("X-HF-Warning", "Please log in.")
            self.end_headers()
            return file

        def do_GET(self):
            if file := self.do_HEAD():
                self.wfile.write(file.read_bytes())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", agents
        finally:
            server.shutdown()


def run_fresh(code, home, address):
    """In a new process without torch, whose only hub is the mock. Gives what it printed."""
    start = """
import sys
sys.modules.update(torch=None, sentence_transformers=None)
from alcore.errors import InputError
from active_labeller.features import embeddings as e
"""
    own = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    own |= {"HF_HOME": str(home), "HF_ENDPOINT": address, "no_proxy": "127.0.0.1", "NO_PROXY": "127.0.0.1"}
    command = [sys.executable, "-c", start + code]
    done = subprocess.run(command, env=own, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_model_is_fetched_once_and_quietly(real_model, tmp_path):
    folder = hub.on_disk(real_model, bert.FILES)
    assert round(sum((folder / file).stat().st_size for file in bert.FILES) / 1e6) == MODELS[real_model].megabytes
    code = """
e._TICK, phases = 0.005, []
print(e.is_fetched(e.DEFAULT_MODEL), e.embed(["hi"], e.DEFAULT_MODEL, None, lambda _, now: phases.append(now)).shape)
print(any("Downloading" in phase and ": 0 of" not in phase for phase in phases))
"""
    with mock_hub(folder) as (address, agents):
        assert run_fresh(code, tmp_path, address) == "False (1, 384)\nTrue\n"
        assert agents and all(agent.split("; ")[-1].startswith("python/") for agent in agents)
        agents.clear()
        assert run_fresh(code, tmp_path, address) == "True (1, 384)\nFalse\n"
        assert not agents


def test_without_a_connection_it_asks_once_and_says_so(tmp_path):
    code = """
try:
    e.embed(["hi"], e.DEFAULT_MODEL, None)
except InputError as error:
    print(error)
"""
    with mock_hub(None) as (address, agents):
        assert "Connect to the internet" in run_fresh(code, tmp_path, address)
    assert len(agents) == 1


def test_a_damaged_model_is_named(monkeypatch, tmp_path):
    (tmp_path / "config.json").write_text("{")
    monkeypatch.setattr(hub, "on_disk", lambda *_: tmp_path)
    with pytest.raises(InputError, match="delete the folder"):
        embed(MESSAGES, DEFAULT_MODEL, None)


def test_waiting_for_a_model_can_be_given_up(monkeypatch):
    arrived = threading.Event()
    monkeypatch.setattr(embeddings, "_TICK", 0.001)
    monkeypatch.setattr(embeddings, "OtherModel", lambda _: arrived.wait(30))
    with pytest.raises(Stop):
        embed(MESSAGES, "slow", None, stop)
    assert not embeddings._loadings[embeddings.identity("slow"), embeddings.OtherModel].network.done()
    arrived.set()


def test_embeddings_are_computed_once_unless_their_file_is_damaged(extra, tmp_path):
    def check(read):
        assert embed(MESSAGES, "stand-in", tmp_path / "cache").tolist() == [[1, 0], [1, 0], [0, 1], [0, 1]]
        assert len(extra) == read

    check(4)
    check(4)
    [file] = (tmp_path / "cache").iterdir()
    file.write_bytes(b"damaged")
    check(8)
    file.write_bytes(file.read_bytes().replace(np.float16([1, 0, 1]).tobytes(), np.float16([3, 0, 1]).tobytes(), 1))
    check(12)
    check(12)


def test_other_models_read_in_windows_too(extra):
    texts = ["word " * 100 + "home", "word " * MAX_PIECES + "home", ""]
    assert (embed(texts, "stand-in", None) > 0).tolist() == [[False, True], [False, False], [False, False]]


def test_other_models_name_what_is_missing(extra, monkeypatch, tmp_path):
    with pytest.raises(InputError, match='"absent" could not be loaded'):
        embed(MESSAGES, "absent", None)
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "torch", None)
        with pytest.raises(InputError, match="needs PyTorch"):
            embed(MESSAGES, "another", None)
    assert embed(MESSAGES, "another", None).shape == (4, 2)
    assert [is_fetched(model) for model in (str(tmp_path), "absent", "not a/model/name")] == [True, False, False]


def test_how_accents_are_stored_changes_nothing():
    seen = []

    def embedder(texts, _):
        seen.append(texts.to_pylist())
        return np.eye(len(texts), 4, dtype="f4")

    composed = pd.DataFrame({"x": ["Le café était froid", "Un été très chaud", "Le délai a été long"] * 2})
    for frame in (composed, composed.apply(lambda cells: cells.str.normalize("NFD"))):
        Features.fit(frame, {"x": Column("text")}, None).with_embeddings(frame, embedder)
    assert seen == [composed["x"].tolist()] * 2
