"""What the download counts, and what the cache of embeddings depends on."""

import shutil
from types import SimpleNamespace

import huggingface_hub
import numpy as np
import pytest
from huggingface_hub.utils._xet_progress_reporting import XetDownloadProgressReporter

from active_labeller.features import bert, embeddings, hub
from active_labeller.features.cache import cached, key_of
from active_labeller.features.embeddings import DEFAULT_MODEL, embed
from active_labeller.features.windows import MAX_PIECES


def test_bytes_that_xet_reports_twice_are_counted_once(monkeypatch, tmp_path):
    def download(model, file, tqdm_class):
        with XetDownloadProgressReporter(reconstruction_desc=file, log_level=40, tqdm_class=tqdm_class) as bars:
            for arrived, written in [(40, 0), (90, 40), (90, 100)]:
                report = SimpleNamespace(
                    total_bytes=100,
                    total_bytes_completed=written,
                    total_bytes_completion_rate=None,
                    total_transfer_bytes_completed=arrived,
                    total_transfer_bytes_completion_rate=None,
                )
                bars.update_progress(report)
        (tmp_path / file).write_bytes(bytes(100))
        return str(tmp_path / file)

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    monkeypatch.setattr(hub, "check_connection", lambda _: None)
    counts = []
    assert hub.fetch("stand/in", ["a", "b"], counts.append) == tmp_path
    assert counts == [40, 40, 90, 100, 140, 140, 190, 200]


@pytest.fixture
def publisher(monkeypatch, tmp_path):
    """A hub whose model gives every text the number of its revision."""
    folder = tmp_path / "hub" / f"models--{DEFAULT_MODEL.replace('/', '--')}"
    state = SimpleNamespace(revision=1, loaded=[], computed=0, forget=lambda: shutil.rmtree(folder))

    def fetch(*_):
        snapshot = folder / "snapshots" / f"{state.revision:040}"
        for file in [*(snapshot / name for name in bert.FILES), folder / "refs" / "main"]:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(snapshot.name)
        return snapshot

    def load(snapshot):
        state.loaded.append(int(snapshot.name))
        return int(snapshot.name)

    def pooled(texts, revision, _):
        state.computed += 1
        return np.full((len(texts), 4), revision, np.float32)

    state.fetch = fetch
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(folder.parent))
    monkeypatch.setattr(hub, "fetch", fetch)
    monkeypatch.setitem(embeddings.OFFERS, DEFAULT_MODEL, embeddings.OFFERS[DEFAULT_MODEL]._replace(runtime=load))
    monkeypatch.setattr(embeddings, "pooled", pooled)
    monkeypatch.setattr(embeddings, "_loadings", {})
    return state


def test_another_revision_of_the_model_has_vectors_of_its_own(publisher, tmp_path):
    def revision(text="hello"):
        return embed([text], DEFAULT_MODEL, tmp_path / "cache")[0, 0]

    assert (revision(), revision(), revision("other"), publisher.computed) == (1, 1, 1, 2)
    publisher.revision = 2
    publisher.fetch()
    assert revision() == 2
    publisher.revision = 3
    publisher.forget()
    assert (revision(), publisher.loaded) == (2, [1, 2])
    assert (revision("new"), revision(), publisher.loaded) == (3, 3, [1, 2, 3])


def test_without_the_model_a_released_cache_serves_beside_a_newer_one(publisher, tmp_path):
    key = key_of("embeddings", (DEFAULT_MODEL, 0.0, MAX_PIECES), ["old"])
    cached(tmp_path, key, lambda: {"rows": np.full((1, 4), 7)})
    embed(["new"], DEFAULT_MODEL, tmp_path)
    publisher.forget()
    assert [embed([text], DEFAULT_MODEL, tmp_path)[0, 0] for text in ("old", "new")] == [7, 1]
    assert publisher.computed == 1


def test_the_vectors_of_two_revisions_are_never_mixed(publisher, monkeypatch, tmp_path):
    monkeypatch.setattr(embeddings, "_CHUNK", 1)
    embed(["a"], DEFAULT_MODEL, tmp_path)
    publisher.forget()
    publisher.revision = 2
    assert embed(["a", "b"], DEFAULT_MODEL, tmp_path)[:, 0].tolist() == [2, 2]


def test_the_cache_holds_only_its_arrays_with_a_savez_that_has_no_options(monkeypatch, tmp_path):
    savez = np.savez

    def before_numpy_2_2(file, **arrays):
        savez(file, **{f"{name}.": array for name, array in arrays.items()})

    monkeypatch.setattr(np, "savez", before_numpy_2_2)
    cached(tmp_path, "key", lambda: {"rows": np.ones(2)})
    assert list(cached(tmp_path, "key", dict)) == ["rows."]
