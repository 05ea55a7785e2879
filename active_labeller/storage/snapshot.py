"""What is kept of each model, so that the charts can be drawn again without refitting."""

import zlib
from typing import NamedTuple

import numpy as np
from scipy import sparse

from alcore.arrays import Floats, Ints
from alcore.label_types import LabelType
from alcore.pool import STATE_SIZE
from alcore.view import View


class Snapshot(NamedTuple):
    # For each of the 30 state rows: the likeliest class, and its probability.
    likeliest: Ints
    confidence: Floats
    # The predicted class of every reserved row, so that a check answer sharpens the whole curve.
    predictions: Ints

    @classmethod
    def unpack(cls, packed: bytes, label_type: LabelType) -> "Snapshot":
        numbers = np.frombuffer(zlib.decompress(packed), _number_type(label_type))
        return cls(numbers[:STATE_SIZE], numbers[STATE_SIZE : 2 * STATE_SIZE] / 1e4, numbers[2 * STATE_SIZE :])


def take_snapshot(view: View, reserved: Ints) -> bytes:
    """Empty while there is no model."""
    if view.model is None:
        return b""
    probes, held = view.pool.probe_inputs, view.pool.inputs[reserved]
    guesses, confidence = view.model.guess((np if isinstance(held, np.ndarray) else sparse).vstack([probes, held]))
    sureness = np.round(1e4 * confidence[:STATE_SIZE]).astype(np.int64)
    numbers = np.concatenate([guesses[:STATE_SIZE], sureness, guesses[STATE_SIZE:]])
    return zlib.compress(numbers.astype(_number_type(view.label_type)).tobytes())


def _number_type(label_type: LabelType) -> str:
    return "<i8" if label_type.several else "<i2"
