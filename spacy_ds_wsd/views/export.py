"""Turning a Hugging Face transformer into a folder that `OnnxEncoder` opens."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..errors import ConfigError, ModelError


def export_encoder(name: str, folder: Path, layers: Sequence[int] = (-1,)) -> None:
    """Export the mean of some hidden layers, counted from the end if negative."""
    try:
        import torch
        from transformers import AutoModel, AutoTokenizer
    except ImportError as error:
        raise ConfigError('Exporting needs an extra: pip install "spacy-ds-wsd[export]"') from error
    try:
        network = AutoModel.from_pretrained(name, use_safetensors=True).eval()
        tokenizer = AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise ModelError(f"Cannot load {name!r}: {str(error).splitlines()[0]}") from error
    depth = network.config.num_hidden_layers
    if not layers or any(abs(layer) > depth for layer in layers):
        raise ConfigError(f"{name} has {depth} layers, so it lacks some of {list(layers)}.")

    class MeanOfLayers(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.network = network

        def forward(self, input_ids: Any) -> Any:
            states = self.network(input_ids=input_ids, output_hidden_states=True).hidden_states
            return torch.stack([states[layer] for layer in layers]).mean(dim=0)

    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # it lists operators that we never use
    example = tokenizer(["a small example"] * 2, return_tensors="pt")["input_ids"]
    any_size = torch.export.Dim.DYNAMIC
    (folder / "onnx").mkdir(parents=True)
    torch.onnx.export(
        MeanOfLayers().eval(),
        (example,),
        folder / "onnx" / "model.onnx",
        input_names=["input_ids"],
        dynamic_shapes={"input_ids": {0: any_size, 1: any_size}},
        external_data=False,
        verbose=False,
    )
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
