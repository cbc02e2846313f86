"""The child process that writes a BERT model's safetensors as a GGUF file.

Its input has passed a hash check, so its layout is known.
"""

import json
import queue
from pathlib import Path

import gguf
import numpy as np
from gguf.utility import SafetensorsLocal

from sidekin.models.local.child import Packet, Parent

_SPECIAL_TOKENS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]")


def serve(parent: Parent) -> None:
    jobs: queue.SimpleQueue[Packet] = queue.SimpleQueue()
    parent.listen(jobs.put)
    job = jobs.get()
    try:
        write_gguf(Path(job["source"]), Path(job["result"]))
    except OSError as error:
        parent.send({"error": error.strerror or str(error)})
    else:
        parent.send({"done": True})


def write_gguf(source: Path, result: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    writer = gguf.GGUFWriter(result, "bert")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_token_type_count(config["type_vocab_size"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    _add_tokenizer(writer, (source / "vocab.txt").read_bytes().decode().rstrip("\n").split("\n"))
    _add_weights(writer, source / "model.safetensors", config["num_hidden_layers"])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_tokenizer(writer: gguf.GGUFWriter, tokens: list[str]) -> None:
    def spelling(token: str) -> str:
        """BERT marks the pieces that continue a word. llama.cpp marks those that start one."""
        if token in _SPECIAL_TOKENS:
            return token
        return token[2:] if token.startswith("##") else f"\u2581{token}"

    kinds = gguf.TokenType
    writer.add_tokenizer_model("bert")
    writer.add_token_list([*map(spelling, tokens)])
    writer.add_token_types(
        [kinds.CONTROL if t in _SPECIAL_TOKENS else kinds.NORMAL for t in tokens]
    )
    writer.add_pad_token_id(tokens.index("[PAD]"))
    writer.add_unk_token_id(tokens.index("[UNK]"))
    writer.add_bos_token_id(tokens.index("[CLS]"))
    writer.add_sep_token_id(tokens.index("[SEP]"))


def _add_weights(writer: gguf.GGUFWriter, file: Path, layers: int) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, layers)
    for theirs, weights in SafetensorsLocal(file).tensors.items():
        if theirs.startswith("pooler.") or theirs.endswith(".position_ids"):
            continue  # Neither takes part in a mean of the tokens.
        name = names.get_name(theirs, try_suffixes=(".weight", ".bias"))
        assert name is not None, theirs
        numbers = weights.mmap_bytes().view(np.float32).reshape(weights.shape)
        if numbers.ndim == 2 and name.startswith(("blk.", "token_embd.")):
            kind = gguf.GGMLQuantizationType.Q8_0
            writer.add_tensor(name, gguf.quantize(numbers, kind), raw_dtype=kind)
        else:
            writer.add_tensor(name, numbers)
