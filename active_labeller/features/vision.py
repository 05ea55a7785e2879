"""Runs a picture model with the transformers library: DINOv2, for example, or SigLIP, which reads words too."""

from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from active_labeller.features import hub
from active_labeller.features.pictures import Picture
from active_labeller.features.windows import spare_cores
from alcore.errors import InputError

FILES = ("config.json", "preprocessor_config.json", "model.safetensors")
FILES_WITH_WORDS = (*FILES, "tokenizer.json", "tokenizer_config.json")
_SIDE = 256


class Vision:
    def __init__(self, model: str | Path) -> None:
        self._model = model
        self._processor, self._network, self._tokenizer = hub.load(str(model), _open)
        self._torch_threads = ThreadpoolController().select(user_api="openmp")

    def run(self, pictures: list[Picture]) -> np.ndarray:
        # The library would cut a square out of the middle, and the subject may be at the side.
        squares = [picture.image(_SIDE).resize((_SIDE, _SIDE)) for picture in pictures]
        with self._torch_threads.limit(limits=spare_cores()):
            return _vectors(self._processor, self._network, squares)

    def read(self, phrases: list[str]) -> np.ndarray:
        """Vectors that can be compared with those of `run`."""
        if self._tokenizer is None:
            raise InputError(f'The model "{self._model}" cannot read names. Choose one for both pictures and words.')
        length = self._network.config.text_config.max_position_embeddings
        pieces = self._tokenizer(phrases, padding="max_length", truncation=True, max_length=length, return_tensors="pt")
        with self._torch_threads.limit(limits=spare_cores()):
            return self._network.get_text_features(input_ids=pieces["input_ids"]).pooler_output.float().numpy()


def _vectors(processor: Any, network: Any, images: list) -> np.ndarray:
    output = getattr(network, "get_image_features", network)(**processor(images, return_tensors="pt"))
    # ViT's own summary is often untrained, and some models have none. A transformer's first token then serves.
    pooled = output.get("pooler_output") if network.config.model_type != "vit" else None
    return (output.last_hidden_state[:, 0] if pooled is None else pooled).flatten(1).float().numpy()


def _open(model: str, **options: bool) -> tuple[Any, Any, Any]:
    from PIL import Image
    from transformers import AutoImageProcessor, AutoModel, PreTrainedTokenizerFast

    processor = AutoImageProcessor.from_pretrained(model, backend="pil", **options)
    network = AutoModel.from_pretrained(model, **hub.NO_KERNELS, **options).requires_grad_(False)
    _vectors(processor, network, [Image.new("RGB", (_SIDE, _SIDE))])  # An unfit model fails here, and is named.
    reads = hasattr(network, "get_text_features")
    return processor, network, PreTrainedTokenizerFast.from_pretrained(model, **options) if reads else None
