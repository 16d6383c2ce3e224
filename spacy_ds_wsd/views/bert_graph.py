"""A BERT encoder's weights as a quantised onnxruntime graph, built without PyTorch.

Weights are rounded by output channel, and activations by token (as in Dettmers et al. 2022). The
usual dynamic quantisation has one scale for a whole batch, which would make a text's vectors
depend on the texts beside it.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from ..evidence.arrays import Floats, Ints

# AVX2 adds two products of a byte and a weight in 16 bits, which larger weights would overflow.
WEIGHT_LEVELS = 64
BYTE_LEVELS = 127
RUNTIME = "com.microsoft"  # the domain of onnxruntime's fused operators


def bert_graph(config: Mapping[str, Any], weights: Callable[[str], Floats]) -> bytes:
    """From `input_ids` (texts, pieces), unpadded, to the last `states` (texts, pieces, width).

    config, weights: as Hugging Face's `BertModel` names them.
    """
    kind = config["model_type"], config["hidden_act"], config.get("position_embedding_type")
    if kind not in (("bert", "gelu", "absolute"), ("bert", "gelu", None)):
        raise ValueError(f"it is no plain BERT, but {kind}")
    graph = _Graph(weights, config["layer_norm_eps"])
    states = graph.embeddings("input_ids")
    for layer in range(config["num_hidden_layers"]):
        states = graph.layer(states, f"encoder.layer.{layer}", config["num_attention_heads"])
    graph.nodes.append(helper.make_node("Identity", [states], ["states"]))
    axes = ["texts", "pieces"]
    inputs = [helper.make_tensor_value_info("input_ids", TensorProto.INT64, axes)]
    shape = [*axes, config["hidden_size"]]
    outputs = [helper.make_tensor_value_info("states", TensorProto.FLOAT, shape)]
    return helper.make_model(
        helper.make_graph(graph.nodes, "bert", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)],
        ir_version=8,
    ).SerializeToString()


def rounded_rows(matrix: Floats, levels: int = BYTE_LEVELS) -> tuple[Ints, Floats]:
    """Signed bytes, and the scale of each row."""
    largest = np.maximum(matrix.max(axis=-1), -matrix.min(axis=-1))
    scales = (np.maximum(largest, 1e-12) / levels).astype(np.float32)
    scaled = matrix / scales[..., None]
    return np.rint(scaled, out=scaled).astype(np.int8), scales


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, weights: Callable[[str], Floats], epsilon: float) -> None:
        self.weights, self.epsilon = weights, epsilon
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def embeddings(self, ids: str) -> str:
        table, scales = rounded_rows(self.weights("embeddings.word_embeddings.weight"))
        words = self.op("Cast", self.op("Gather", table, ids), to=TensorProto.FLOAT)
        words = self.op("Mul", words, self.op("Gather", scales[:, None], ids))
        places = self.weights("embeddings.position_embeddings.weight")
        places = places + self.weights("embeddings.token_type_embeddings.weight")[0]
        used = self.op("Slice", places, np.zeros(1, np.int64), self.op("Shape", ids, start=1))
        return self.norm(self.op("Add", words, used), "embeddings.LayerNorm")

    def layer(self, states: str, name: str, heads: int) -> str:
        rounded = self.rounded(states)
        parts = [
            self.dense(rounded, f"{name}.attention.self.{part}")
            for part in ("query", "key", "value")
        ]
        mixed = self.op("MultiHeadAttention", *parts, domain=RUNTIME, num_heads=heads)
        states = self.residual(mixed, states, f"{name}.attention.output")
        wide = self.dense(self.rounded(states), f"{name}.intermediate.dense")
        return self.residual(self.op("Gelu", wide, domain=RUNTIME), states, f"{name}.output")

    def residual(self, inputs: str, states: str, name: str) -> str:
        change = self.dense(self.rounded(inputs), f"{name}.dense")
        return self.norm(self.op("Add", change, states), f"{name}.LayerNorm")

    def norm(self, states: str, name: str) -> str:
        scale, shift = self.weights(f"{name}.weight"), self.weights(f"{name}.bias")
        return self.op("LayerNormalization", states, scale, shift, epsilon=self.epsilon)

    def rounded(self, states: str) -> tuple[str, str]:
        """Bytes around 128, and each token's largest magnitude."""
        largest = self.op("ReduceMax", self.op("Abs", states), axes=[-1])
        largest = self.op("Max", largest, np.float32(1e-12))
        within_one = self.op("Mul", states, self.op("Reciprocal", largest))
        step = np.float32(1 / BYTE_LEVELS)
        return self.op("QuantizeLinear", within_one, step, np.uint8(128)), largest

    def dense(self, rounded: tuple[str, str], name: str) -> str:
        inputs, largest = rounded
        matrix, scales = rounded_rows(self.weights(f"{name}.weight"), WEIGHT_LEVELS)
        operands = inputs, matrix.T, np.float32(1 / BYTE_LEVELS), scales, np.uint8(128)
        product = self.op("MatMulIntegerToFloat", *operands, domain=RUNTIME)
        return self.op("Add", self.op("Mul", product, largest), self.weights(f"{name}.bias"))

    def op(self, kind: str, *inputs: Any, **settings: Any) -> str:
        """inputs: the names of earlier results, or arrays."""
        names = [one if isinstance(one, str) else self.constant(one) for one in inputs]
        self.nodes.append(helper.make_node(kind, names, [f"v{len(self.nodes)}"], **settings))
        return self.nodes[-1].output[0]

    def constant(self, array: Any) -> str:
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(array), name))
        return name
