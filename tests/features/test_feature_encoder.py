"""Feature matrices, with text read by TF-IDF."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from active_labeller.features import encoder as features
from active_labeller.features.encoder import Encoder
from active_labeller.features.guessing import KINDS, Column
from alcore.errors import InputError

MESSAGES = pd.DataFrame({"x": ["win a prize", "prize for you", "see you at home", "home at six"]})
TEXT = {"x": Column("text")}


def encode(cells: list[str], kind: str) -> np.ndarray:
    frame = pd.DataFrame({"x": cells})
    return Encoder(frame, {"x": Column(kind)}).transform(frame)


def test_numbers_are_z_scores_with_a_flag_for_missing_ones() -> None:
    np.testing.assert_allclose(encode(["1", "3", "", "inf"], "number"), [[-1, -0.5], [1, -0.5], [0, 0.5], [0, 0.5]])
    assert encode(["0"] * 2500 + ["1"], "number").max() == pytest.approx(50)


def test_categories_fold_spellings_and_keep_the_commonest() -> None:
    matrix = encode(["Male", "male ", "a", "A"], "category")
    np.testing.assert_array_equal(matrix[:2], [[0.5, -0.25, -0.25]] * 2)
    matrix = encode(["often"] * 9 + [f"v{n}" for n in range(3000)], "category")
    assert matrix.shape[1] == 100
    assert (matrix[:, 0] > 0).sum() == 9


def test_dates_have_only_the_cycles_that_vary() -> None:
    assert encode(["2024-01-01", "2024-01-08", "2024-03-04"], "date").shape[1] == 3  # all Mondays
    assert encode(["2024-01-01", "2024-01-09", ""], "date").shape[1] == 6


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in ("picture", "vector")])
@pytest.mark.parametrize("cells", [[""], ["", " "], ["a"] * 120, ["1e308", "-1e308", "."], ["1e-300", "2e-300"]])
def test_any_cells_give_a_finite_matrix(kind: str, cells: list[str]) -> None:
    encoder = Encoder(pd.DataFrame({"x": cells}), {"x": Column(kind)})
    matrix = encoder.transform(pd.DataFrame({"x": [*cells, "1e308", "new", "2024-01-01"]}))
    assert matrix.shape == (len(cells) + 3, len(encoder.sources))
    assert matrix.size and matrix.dtype == np.float32 and matrix.flags.c_contiguous
    assert np.isfinite(matrix).all()


@pytest.mark.parametrize("texts", [MESSAGES["x"].tolist(), ["恭喜中奖了", "中奖请领取", "今晚回家吃饭", "回家吃饭吧"]])
def test_like_texts_are_close(texts: list[str]) -> None:
    matrix = encode([*texts, ""], "text")
    assert not matrix[4].any()
    mean = Encoder(pd.DataFrame({"x": [*texts, ""]}), TEXT)._parts["x"]._mean
    np.testing.assert_allclose(np.linalg.norm(matrix[:4] + mean, axis=1), 5, rtol=1e-4)
    np.testing.assert_allclose(matrix.mean(axis=0), 0, atol=1e-5)
    assert np.argsort(-matrix[:4] @ matrix[:4].T)[:, 1].tolist() == [1, 0, 3, 2]
    np.testing.assert_array_equal(matrix, encode([*texts, ""], "text"))


def test_weights_map_back_to_words() -> None:
    encoder = Encoder(MESSAGES, TEXT)
    words = dict(encoder.words("x", np.array([1, 1, -1, -1]) @ encoder.transform(MESSAGES)))
    assert max(words, key=words.__getitem__) == "prize"
    assert words["home"] < 0


def test_a_big_table_gets_fewer_features_and_is_encoded_in_chunks(monkeypatch: pytest.MonkeyPatch) -> None:
    frame = pd.DataFrame({"many": [f"v{n}" for n in range(200)], "few": ["a", "b"] * 100})
    monkeypatch.setattr(features, "_MATRIX_CELLS", 200 * 12)
    encoder = Encoder(frame, dict.fromkeys(frame, Column("category")))
    assert encoder.sources == ["many"] * 10 + ["few"] * 2
    whole = encoder.transform(frame)
    monkeypatch.setattr(features, "_CHUNK_ROWS", 50)
    shares: list[float] = []
    np.testing.assert_array_equal(encoder.transform(frame, lambda share, _: shares.append(share)), whole)
    assert shares == [0, 0.25, 0.5, 0.75, 1]
    with pytest.raises(InputError, match='"few"'):
        encoder.transform(frame[["many"]])


def test_heavy_libraries_are_imported_only_when_needed() -> None:
    code = """
import sys
from active_labeller.features import encoder, guessing
from active_labeller.tables import read
frame = read.read_table(b"a,b\\n1,x\\n2,y").frame
encoder.Encoder(frame, guessing.guess_columns(frame)).transform(frame)
assert not {"PIL", "transformers", "torch"} & set(sys.modules)
assert not {"sklearn", "xlsxwriter", "python_calamine", "sentence_transformers", "huggingface_hub"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])
