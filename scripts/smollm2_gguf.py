"""Convert SmolLM2-135M-Instruct for llama.cpp, without PyTorch. Usage: smollm2_gguf.py OUT.gguf"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import hf_hub_download

REPO = "HuggingFaceTB/SmolLM2-135M-Instruct"
COMMIT = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
QUANTIZATION = gguf.GGMLQuantizationType.Q8_0


def fetch(name: str) -> Path:
    return Path(hf_hub_download(REPO, name, revision=COMMIT))


def fetch_json(name: str) -> Any:
    return json.loads(fetch(name).read_bytes())


def describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(head_size(config))
    writer.add_rope_freq_base(config["rope_theta"])


def describe_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    # The library reads the merges, the special tokens and the chat template from the files of one folder.
    folder = fetch("tokenizer_config.json").parent
    definition = fetch_json("tokenizer.json")
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)
    texts = {number: text for text, number in definition["model"]["vocab"].items()}
    kinds = [gguf.TokenType.NORMAL] * config["vocab_size"]
    for added in definition["added_tokens"]:
        kinds[added["id"]] = gguf.TokenType.CONTROL
    writer.add_token_list([texts[number] for number in range(config["vocab_size"])])
    writer.add_token_types(kinds)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")


def head_size(config: dict[str, Any]) -> int:
    return config["hidden_size"] // config["num_attention_heads"]


def read_weights(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    """The bfloat16 tensors of a safetensors file, as float32."""
    with path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        data = np.memmap(path, np.uint8, "r", offset=file.tell())
    header.pop("__metadata__", None)
    for name, tensor in header.items():
        stored = np.array(data[slice(*tensor["data_offsets"])])
        yield name, gguf.dequantize(stored, gguf.GGMLQuantizationType.BF16).reshape(tensor["shape"])


def pair_neighbours(weight: np.ndarray, size: int) -> np.ndarray:
    """Reorder each head: transformers rotates row i with row i + size/2, and llama.cpp with its neighbour."""
    order = np.column_stack(np.split(np.arange(size), 2)).ravel()
    return weight.reshape(-1, size, weight.shape[1])[:, order].reshape(weight.shape)


def main(out: Path) -> None:
    config = fetch_json("config.json")
    unfinished = out.with_suffix(".part")
    out.parent.mkdir(parents=True, exist_ok=True)
    writer = gguf.GGUFWriter(unfinished, "llama")
    describe_network(writer, config)
    describe_tokenizer(writer, config)
    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weight in read_weights(fetch("model.safetensors")):
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            weight = pair_neighbours(weight, head_size(config))
        new_name = names[name.removesuffix(".weight")] + ".weight"
        if weight.ndim == 1:
            writer.add_tensor(new_name, weight)
        else:
            writer.add_tensor(new_name, gguf.quantize(weight, QUANTIZATION), raw_dtype=QUANTIZATION)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    unfinished.replace(out)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
