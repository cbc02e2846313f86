"""A tiny random Llama laid out as publishers do, and its logits worked out in plain numpy."""

import json
from pathlib import Path

import numpy as np

WIDTH, INNER, LAYERS, HEADS, KEY_HEADS, HEAD_SIZE, VOCABULARY = 64, 96, 2, 4, 2, 32, 272
START, END, THINK = 260, 261, 262
TEMPLATE = "{% for m in messages %}<|start|>{{ m.content }}<|end|>{% endfor %}"
MERGES = [["h", "i"], ["Ġ", "hi"], ["1", "2"], ["12", "3"]]
BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
SPLITTING = {
    "smollm": [{"type": "Digits", "individual_digits": True}, BYTE_LEVEL | {"use_regex": True}],
    "llama3": [
        {
            "type": "Split",
            "pattern": {
                "Regex": "(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\\r\\n\\p{L}\\p{N}]?\\p{L}+|\\p{N}{1,3}|"
                " ?[^\\s\\p{L}\\p{N}]+[\\r\\n]*|\\s*[\\r\\n]+|\\s+(?!\\S)|\\s+"
            },
            "behavior": "Isolated",
            "invert": False,
        },
        BYTE_LEVEL | {"use_regex": False},
    ],
}


def make_weights(tied: bool = True) -> dict[str, np.ndarray]:
    random = np.random.default_rng(0)
    shapes = {"model.embed_tokens": (VOCABULARY, WIDTH), "model.norm": (WIDTH,)}
    if not tied:
        shapes["lm_head"] = (VOCABULARY, WIDTH)
    for layer in range(LAYERS):
        for name, shape in {
            "input_layernorm": (WIDTH,),
            "post_attention_layernorm": (WIDTH,),
            "self_attn.q_proj": (HEADS * HEAD_SIZE, WIDTH),
            "self_attn.k_proj": (KEY_HEADS * HEAD_SIZE, WIDTH),
            "self_attn.v_proj": (KEY_HEADS * HEAD_SIZE, WIDTH),
            "self_attn.o_proj": (WIDTH, HEADS * HEAD_SIZE),
            "mlp.gate_proj": (INNER, WIDTH),
            "mlp.up_proj": (INNER, WIDTH),
            "mlp.down_proj": (WIDTH, INNER),
        }.items():
            shapes[f"model.layers.{layer}.{name}"] = shape
    return {
        f"{name}.weight": random.normal(len(shape) == 1, 0.14, shape).astype("<f4")
        for name, shape in shapes.items()
    }


def write_safetensors(path: Path, weights: dict[str, np.ndarray], dtype: str = "BF16") -> None:
    header, data = {}, b""
    for name, numbers in weights.items():
        stored = {
            "BF16": (numbers.view("<u4") >> 16).astype("<u2"),
            "F16": numbers.astype("<f2"),
        }.get(dtype, numbers)
        offsets = [len(data), len(data) + stored.nbytes]
        header[name] = {"dtype": dtype, "shape": numbers.shape, "data_offsets": offsets}
        data += stored.tobytes()
    text = json.dumps(header).encode()
    path.write_bytes(len(text).to_bytes(8, "little") + text + data)


def make_tokenizer(kind: str) -> dict:
    """Each byte's token has that byte's number. The merges follow, then the added tokens."""
    visible = [*range(33, 127), *range(161, 173), *range(174, 256)]
    stand_ins = iter(range(256, 512))
    tokens = [chr(byte if byte in visible else next(stand_ins)) for byte in range(256)]
    tokens += ["".join(pair) for pair in MERGES]
    adds_start = {
        "type": "TemplateProcessing",
        "single": [{"SpecialToken": {"id": "<|start|>"}}, {"Sequence": {"id": "A"}}],
    }
    return {
        "added_tokens": [
            {"id": START, "content": "<|start|>", "special": True},
            {"id": END, "content": "<|end|>", "special": True},
            {"id": THINK, "content": "<think>", "special": False},
        ],
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": SPLITTING[kind]},
        "post_processor": adds_start if kind == "llama3" else None,
        "model": {
            "type": "BPE",
            "ignore_merges": kind == "llama3",
            "vocab": {token: number for number, token in enumerate(tokens)},
            "merges": MERGES if kind == "llama3" else [" ".join(pair) for pair in MERGES],
        },
    }


def write_model(folder: Path, dtype="BF16", tokenizer="smollm", shards=1, **settings) -> Path:
    config = {
        "model_type": "llama",
        "vocab_size": VOCABULARY,
        "hidden_size": WIDTH,
        "intermediate_size": INNER,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": HEADS,
        "num_key_value_heads": KEY_HEADS,
        "head_dim": HEAD_SIZE,
        "max_position_embeddings": 256,
        "rms_norm_eps": 1e-5,
        "tie_word_embeddings": True,
    } | settings
    extras = {"bos_token": "<|start|>", "eos_token": "<|end|>", "chat_template": TEMPLATE}
    documents = {
        "config": config,
        "tokenizer": make_tokenizer(tokenizer),
        "tokenizer_config": extras,
    }
    folder.mkdir(parents=True)
    weights, homes = list(make_weights(config["tie_word_embeddings"]).items()), {}
    for shard in range(shards):
        name = "model.safetensors" if shards == 1 else f"model-{shard}.safetensors"
        write_safetensors(folder / name, dict(weights[shard::shards]), dtype)
        homes |= {tensor: name for tensor, _ in weights[shard::shards]}
    if shards > 1:
        documents["model.safetensors.index"] = {"weight_map": homes}
    for name, document in documents.items():
        (folder / f"{name}.json").write_text(json.dumps(document))
    return folder


def reference_logits(tokens: list[int], tied: bool, rope: dict) -> np.ndarray:
    """The forward pass in the publishers' own layout, where a head's halves rotate together."""
    weights = {name.removesuffix(".weight"): value for name, value in make_weights(tied).items()}
    frequencies = rope["rope_theta"] ** -(np.arange(0, HEAD_SIZE, 2) / HEAD_SIZE)
    if rope.get("rope_type") == "llama3":
        turns = rope["original_max_position_embeddings"] * frequencies / (2 * np.pi)
        low, high = rope["low_freq_factor"], rope["high_freq_factor"]
        smooth = np.clip((turns - low) / (high - low), 0, 1)
        frequencies = (1 - smooth) * frequencies / rope["factor"] + smooth * frequencies
    angles = np.tile(np.outer(np.arange(len(tokens)), frequencies), 2)
    mask = np.triu(np.full((len(tokens), len(tokens)), -np.inf), 1)

    def norm(x, name):
        return x / np.sqrt((x**2).mean(-1, keepdims=True) + 1e-5) * weights[name]

    def heads(x, name):
        x = (x @ weights[name].T).reshape(len(tokens), -1, HEAD_SIZE).swapaxes(0, 1)
        return x.repeat(HEADS // len(x), axis=0)

    def rotate(x):
        first, second = np.split(x, 2, axis=-1)
        return x * np.cos(angles) + np.concatenate([-second, first], -1) * np.sin(angles)

    state = weights["model.embed_tokens"][tokens]
    for layer in (f"model.layers.{number}." for number in range(LAYERS)):
        x = norm(state, layer + "input_layernorm")
        query, key, value = (heads(x, f"{layer}self_attn.{part}_proj") for part in "qkv")
        scores = np.exp(rotate(query) @ rotate(key).swapaxes(1, 2) / HEAD_SIZE**0.5 + mask)
        mixed = (scores / scores.sum(-1, keepdims=True) @ value).swapaxes(0, 1)
        state = state + mixed.reshape(len(tokens), -1) @ weights[layer + "self_attn.o_proj"].T
        x = norm(state, layer + "post_attention_layernorm")
        gate, up = (x @ weights[f"{layer}mlp.{part}_proj"].T for part in ("gate", "up"))
        state = state + (gate / (1 + np.exp(-gate)) * up) @ weights[layer + "mlp.down_proj"].T
    return norm(state, "model.norm") @ weights["model.embed_tokens" if tied else "lm_head"].T
