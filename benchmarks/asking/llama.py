"""A real local server: llama.cpp's `llama-server`, with a SmolLM2 model from Hugging Face."""

import json
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import numpy as np

from spacy_ds_wsd.errors import WsdError
from spacy_ds_wsd.files import atomic_file


def convert(name: str, target: Path) -> None:
    """From safetensors in bfloat16 to GGUF in 8 bits."""
    import gguf
    from huggingface_hub import snapshot_download
    from safetensors import deserialize

    folder = Path(snapshot_download(name, allow_patterns=["*.json", "model.safetensors"]))
    config = json.loads((folder / "config.json").read_bytes())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with atomic_file(target) as draft:
        writer = gguf.GGUFWriter(draft, "llama")
        writer.add_context_length(config["max_position_embeddings"])
        writer.add_embedding_length(config["hidden_size"])
        writer.add_block_count(config["num_hidden_layers"])
        writer.add_feed_forward_length(config["intermediate_size"])
        writer.add_head_count(heads["q_proj"])
        writer.add_head_count_kv(heads["k_proj"])
        writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
        writer.add_rope_freq_base(config["rope_theta"])
        tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
        words = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
        special = {one["content"] for one in tokenizer["added_tokens"]}
        kinds = gguf.TokenType.NORMAL, gguf.TokenType.CONTROL
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre("smollm")
        writer.add_token_list(words)
        writer.add_token_types([kinds[word in special] for word in words])
        gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
        names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
        for key, tensor in sorted(deserialize((folder / "model.safetensors").read_bytes())):
            bits = np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16
            values, kind = bits.view(np.float32).reshape(tensor["shape"]), None
            # llama.cpp rotates neighbouring pairs of a head, and not its two halves.
            if count := heads.get(key.split(".")[-2]):
                halves = values.reshape(count, 2, -1, values.shape[1])
                values = halves.swapaxes(1, 2).reshape(values.shape)
            if values.ndim == 2:
                values = gguf.quantize(values, kind := gguf.GGMLQuantizationType.Q8_0)
            writer.add_tensor(names.get_name(key, [".weight"]), values, raw_dtype=kind)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()


@contextmanager
def llama_server(name: str) -> Iterator[str]:
    """Gives its URL."""
    if not shutil.which("llama-server"):
        raise WsdError("Install llama.cpp, as from conda-forge, and run: pip install gguf")
    if not (path := Path("training", f"{Path(name).name}.gguf")).exists():
        convert(name, path)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["llama-server", "-m", path, "--port", str(port), "-c", "16384", "--log-disable"]
    with subprocess.Popen(command) as server:
        try:
            while server.poll() is None:
                with suppress(OSError):
                    build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/health").close()
                    break
                time.sleep(0.2)
            else:
                raise WsdError("llama-server did not start.")
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()
