"""Runs the offered sentence models, which are BERT with mean pooling, in NumPy. docs/results/models.md says why."""

import json
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_info

from active_labeller.features.windows import MAX_CHARACTERS, Window, spare_cores, split

_SETTINGS = ("config.json", "sentence_bert_config.json", "modules.json")
# The pooling's file is not read here, but sentence-transformers shares the folder and trips if it is missing.
FILES = (*_SETTINGS, "1_Pooling/config.json", "tokenizer.json", "model.safetensors")
# More threads than this would mostly wait for each other.
_MAX_WORKERS = 8


class Bert:
    def __init__(self, folder: Path) -> None:
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        config, sentence, modules = (json.loads((folder / name).read_bytes()) for name in _SETTINGS)
        self._layers, self._heads = config["num_hidden_layers"], config["num_attention_heads"]
        self._epsilon = config["layer_norm_eps"]
        self._unit = any(module["type"].endswith("Normalize") for module in modules)
        self._weights = load_file(folder / "model.safetensors")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._first, self._last = self._tokenizer.encode("").ids
        self._size = sentence["max_seq_length"] - 2

    def windows(self, texts: list[str]) -> list[list[Window]]:
        encoded = self._tokenizer.encode_batch_fast([text[:MAX_CHARACTERS] for text in texts], add_special_tokens=False)
        return [
            [Window(len(ids), [self._first, *ids, self._last]) for ids in split(one.ids, self._size)] for one in encoded
        ]

    def workers(self) -> int:
        """The app keeps BLAS to one thread. Another program may not, and its setting is not ours to change."""
        blas = max((pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"), default=1)
        return max(1, min(spare_cores() // blas, _MAX_WORKERS))

    def run(self, contents: list[list[int]]) -> np.ndarray:
        ids = np.array(contents)
        words, positions, types = (
            self._weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        states = (words[ids] + (positions[: ids.shape[1]] + types[0])).reshape(ids.size, -1)
        states = self._norm(states, "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(self._layers)):
            states += self._dense(self._attend(states, len(ids), layer), f"{layer}.attention.output.dense")
            states = self._norm(states, f"{layer}.attention.output")
            states += self._dense(_gelu(self._dense(states, f"{layer}.intermediate.dense")), f"{layer}.output.dense")
            states = self._norm(states, f"{layer}.output")
        means = states.reshape(*ids.shape, -1).mean(axis=1)
        return means / np.linalg.norm(means, axis=1, keepdims=True) if self._unit else means

    def _attend(self, states: np.ndarray, count: int, layer: str) -> np.ndarray:
        width = states.shape[1] // self._heads
        query, key, value = (
            self._dense(states, f"{layer}.attention.self.{name}").reshape(count, -1, self._heads, width).swapaxes(1, 2)
            for name in ("query", "key", "value")
        )
        # A column for each query, since NumPy reduces across rows faster than along them.
        scores = key @ (query * width**-0.5).swapaxes(2, 3)
        scores -= scores.max(axis=2, keepdims=True)
        shares = np.exp(scores, out=scores).swapaxes(2, 3)
        return (shares @ value / shares.sum(axis=3, keepdims=True)).swapaxes(1, 2).reshape(states.shape)

    def _dense(self, states: np.ndarray, name: str) -> np.ndarray:
        result = states @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result

    def _norm(self, states: np.ndarray, name: str) -> np.ndarray:
        states -= states.mean(axis=1, keepdims=True)
        states /= np.sqrt(np.vecdot(states, states) / states.shape[1] + self._epsilon)[:, None]
        states *= self._weights[f"{name}.LayerNorm.weight"]
        states += self._weights[f"{name}.LayerNorm.bias"]
        return states


def _gelu(values: np.ndarray) -> np.ndarray:
    """The usual tanh form, in place: NumPy has no quick erf."""
    gate = values * values
    gate *= 0.044715 * 0.7978845608
    gate += 0.7978845608
    gate *= values
    np.tanh(gate, out=gate)
    gate += 1
    values *= gate
    values *= 0.5
    return values
