"""A real ONNX encoder of a few kilobytes, for tests that must run offline."""

import json

import numpy as np
from onnx import numpy_helper, parser, save


def write_encoder(folder, texts, seed=0):
    """A piece's vector is its own row plus its window's mean row. Returns each piece's row."""
    words = sorted({word.strip(".,?!").lower() for text in texts for word in text.split()})
    pieces = ["[UNK]", "[CLS]", "[SEP]", ".", "##x", *words]
    word_pieces = {
        "type": "WordPiece",
        "unk_token": "[UNK]",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 100,
        "vocab": {piece: index for index, piece in enumerate(pieces)},
    }
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": word_pieces,
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer), "utf-8")
    model = parser.parse_model("""
        <ir_version: 8, opset_import: ["" : 13]>
        tiny (int64[B, N] input_ids) => (float[B, N, 16] states) {
            rows = Gather(table, input_ids)
            mean = ReduceMean<axes = [1]>(rows)
            states = Add(rows, mean)
        }""")
    table = np.random.default_rng(seed).normal(size=(len(pieces), 16)).astype(np.float32)
    model.graph.initializer.append(numpy_helper.from_array(table, "table"))
    (folder / "onnx").mkdir()
    save(model, folder / "onnx" / "model.onnx")
    return dict(zip(pieces, table))
