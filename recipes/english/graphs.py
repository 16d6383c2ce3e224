"""A BERT-style encoder as an ONNX graph with 8-bit matrix products."""

from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn
from torch.nn.functional import gelu
from transformers import AutoModel

from spacy_ds_wsd.files import atomic_file


class Transformer(nn.Module):
    """A pretrained encoder whose batches need no mask, because they hold no padding."""

    def __init__(self, name: str) -> None:
        super().__init__()
        pretrained = AutoModel.from_pretrained(name, add_pooling_layer=False)
        self.embeddings, self.layers = pretrained.embeddings, pretrained.encoder.layer
        self.width: int = pretrained.config.hidden_size
        self.heads: int = pretrained.config.num_attention_heads

    def embed(self, pieces: Tensor) -> Tensor:
        """(windows, length) to (windows, length, width)."""
        tables = self.embeddings
        places = tables.position_embeddings.weight + tables.token_type_embeddings.weight[0]
        return tables.LayerNorm(tables.word_embeddings(pieces) + places[: pieces.shape[1]])

    def step(self, index: int, states: Tensor) -> Tensor:
        """One layer, without dropout."""
        return self.feed(index, self.attend(index, states), states)

    def attend(self, index: int, states: Tensor) -> Tensor:
        own, size = self.layers[index].attention.self, self.width // self.heads
        query, key, value = (
            part(states).reshape(states.shape[0], -1, self.heads, size).transpose(1, 2)
            for part in (own.query, own.key, own.value)
        )
        attended = (query @ key.transpose(2, 3) * size**-0.5).softmax(-1) @ value
        return attended.transpose(1, 2).reshape(states.shape[0], -1, self.width)

    def feed(self, index: int, attended: Tensor, states: Tensor) -> Tensor:
        """The rest of a layer, which treats each piece apart."""
        layer = self.layers[index]
        mixer = layer.attention.output
        states = mixer.LayerNorm(mixer.dense(attended) + states)
        inner = gelu(layer.intermediate.dense(states))
        return layer.output.LayerNorm(layer.output.dense(inner) + states)


class LastLayers(nn.Module):
    """The mean of the last `count` among an encoder's first `depth` layers."""

    def __init__(self, name: str, depth: int, count: int) -> None:
        super().__init__()
        self.encoder, self.count = Transformer(name), count
        self.encoder.layers = self.encoder.layers[:depth]

    def forward(self, pieces: Tensor) -> Tensor:
        states = [self.encoder.embed(pieces)]
        for index in range(len(self.encoder.layers)):
            states.append(self.encoder.step(index, states[-1]))
        return torch.stack(states[-self.count :]).mean(0)


class Smoothed(nn.Module):
    """A linear layer whose inputs are evened out, as in SmoothQuant (Xiao et al. 2023).

    A few channels are far larger than the rest, and would use up the 8 bits.
    """

    def __init__(self, layer: nn.Linear, inputs: Tensor) -> None:
        super().__init__()
        reach = inputs.abs().amax((0, 1))
        scale = (reach.clamp(min=reach.median()) / reach.median()) ** 0.7
        self.factor, self.layer = nn.Buffer(1 / scale), layer
        layer.weight.data *= scale

    def forward(self, inputs: Tensor) -> Tensor:
        return self.layer(inputs * self.factor)


def smooth(network: nn.Module, sample: Tensor) -> None:
    """Wrap each linear layer, by what it reads from the `sample` of pieces."""
    seen: dict[nn.Module, Tensor] = {}
    layers = {name: one for name, one in network.named_modules() if isinstance(one, nn.Linear)}
    hooks = [
        layer.register_forward_pre_hook(lambda layer, inputs: seen.update({layer: inputs[0]}))
        for layer in layers.values()
    ]
    with torch.no_grad():
        network(sample)
    for hook in hooks:
        hook.remove()
    for name, layer in layers.items():
        network.set_submodule(name, Smoothed(layer, seen[layer]))


def export(network: nn.Module, sample: Tensor, path: Path) -> None:
    """Weights keep 7 bits, a scale for each column: with 8, AVX2's products would saturate."""
    smooth(network.eval(), sample)
    with TemporaryDirectory() as folder, atomic_file(path) as draft:
        plain = Path(folder, "plain.onnx")
        torch.onnx.export(
            network,
            (sample[:2],),
            plain,
            input_names=["input_ids"],
            output_names=["vectors"],
            dynamic_axes={name: {0: "windows", 1: "length"} for name in ("input_ids", "vectors")},
            opset_version=17,
            dynamo=False,
        )
        quantize_dynamic(
            onnx.load(plain),
            draft,
            op_types_to_quantize=["MatMul", "Gather"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
