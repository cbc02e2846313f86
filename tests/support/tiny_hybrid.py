"""A tiny GGUF with random weights whose state, like Qwen3.5's, cannot be rewound."""

import gguf
import numpy as np

CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "<|im_start|>assistant\n{# Jinja drops a final newline. #}"
)
WIDTH, HIDDEN = 64, 128


def write_hybrid(path, template=CHATML):
    """The LFM2 architecture: one convolution layer and one attention layer. A byte is a token."""
    tokens = ["<unk>", "<|im_start|>", "<|im_end|>", *(f"<0x{byte:02X}>" for byte in range(256))]
    kinds = gguf.TokenType
    writer = gguf.GGUFWriter(path, "lfm2")
    writer.add_context_length(16_384)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(HIDDEN)
    writer.add_block_count(2)
    writer.add_head_count(2)
    writer.add_head_count_kv([0, 2])
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_shortconv_l_cache(3)
    writer.add_tokenizer_model("llama")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.UNKNOWN, kinds.CONTROL, kinds.CONTROL, *[kinds.BYTE] * 256])
    writer.add_eos_token_id(2)
    writer.add_add_bos_token(False)
    writer.add_add_space_prefix(False)
    if template:
        writer.add_chat_template(template)

    square = (WIDTH, WIDTH)
    shapes = {"token_embd": (len(tokens), WIDTH), "token_embd_norm": (WIDTH,)}
    for layer in ("blk.0", "blk.1"):
        shapes |= {f"{layer}.{name}_norm": (WIDTH,) for name in ("attn", "ffn")}
        shapes |= {f"{layer}.ffn_{name}": (HIDDEN, WIDTH) for name in ("gate", "up")}
        shapes[f"{layer}.ffn_down"] = (WIDTH, HIDDEN)
    shapes |= {
        "blk.0.shortconv.conv": (WIDTH, 3),
        "blk.0.shortconv.in_proj": (3 * WIDTH, WIDTH),
        "blk.0.shortconv.out_proj": square,
    }
    shapes |= {f"blk.1.attn_{name}": square for name in ("q", "k", "v", "output")}
    shapes |= {f"blk.1.attn_{name}_norm": (WIDTH // 2,) for name in ("q", "k")}
    random = np.random.default_rng(7)
    for name, shape in shapes.items():
        weights = np.ones(shape) if len(shape) == 1 else random.normal(0, 0.2, shape)
        writer.add_tensor(f"{name}.weight", weights.astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path
