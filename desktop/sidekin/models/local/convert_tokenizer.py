"""A publisher's tokenizer and chat template, written into a GGUF file."""

from pathlib import Path
from typing import Any

import gguf
from gguf import TokenType

from sidekin.models.local.convert import CannotConvertError
from sidekin.models.local.convert_config import read_json

LLAMA3_PATTERN = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
# llama.cpp does not read how a tokenizer splits text. It knows each way by name, so a tokenizer
# must match one exactly: its splitting steps, and whether it takes known words whole.
KNOWN_KINDS: dict[str, tuple[list[dict[str, Any]], bool]] = {
    "smollm": (
        [
            {"type": "Digits", "individual_digits": True},
            {"type": "ByteLevel", "add_prefix_space": False, "use_regex": True},
        ],
        False,
    ),
    "llama-bpe": (
        [
            {
                "type": "Split",
                "pattern": {"Regex": LLAMA3_PATTERN},
                "behavior": "Isolated",
                "invert": False,
            },
            {"type": "ByteLevel", "add_prefix_space": False, "use_regex": False},
        ],
        True,
    ),
}


def write_tokenizer(writer: gguf.GGUFWriter, folder: Path, vocabulary_size: int) -> None:
    tokenizer = read_json(folder / "tokenizer.json")
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_kind_of(tokenizer))
    tokens = _list_tokens(tokenizer, vocabulary_size)
    writer.add_token_list([text for text, _ in tokens])
    writer.add_token_types([kind for _, kind in tokens])
    _read_extras(folder, vocabulary_size).add_to_gguf(writer, quiet=True)


def _kind_of(tokenizer: dict[str, Any]) -> str:
    model = tokenizer["model"]
    steps = [
        {key: value for key, value in step.items() if key != "trim_offsets"}
        for step in (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])
    ]
    extras = ("byte_fallback", "continuing_subword_prefix", "end_of_word_suffix")
    is_plain = not tokenizer.get("normalizer") and not any(map(model.get, extras))
    if model.get("type") == "BPE" and is_plain:
        for name, kind in KNOWN_KINDS.items():
            if kind == (steps, model.get("ignore_merges", False)):
                return name
    raise CannotConvertError("its tokenizer is not of the SmolLM or Llama 3 kind")


def _list_tokens(tokenizer: dict[str, Any], size: int) -> list[tuple[str, TokenType]]:
    known = {id: (text, TokenType.NORMAL) for text, id in tokenizer["model"]["vocab"].items()}
    for added in tokenizer.get("added_tokens", []):
        kind = TokenType.CONTROL if added["special"] else TokenType.USER_DEFINED
        known[added["id"]] = (added["content"], kind)
    if max(known) >= size:
        raise CannotConvertError("its tokenizer has more entries than the model itself")
    # Publishers often round the model's table up, which leaves rows with no token.
    return [known.get(id, (f"[PAD{id}]", TokenType.UNUSED)) for id in range(size)]


def _read_extras(folder: Path, vocabulary_size: int) -> gguf.SpecialVocab:
    """The merges, the tokens that start and end a text, and the chat template."""
    read_json(folder / "tokenizer_config.json")  # SpecialVocab would carry on without it.
    extras = gguf.SpecialVocab(folder, load_merges=True, n_vocab=vocabulary_size)
    # Unless told, llama.cpp guesses this from the tokenizer's kind.
    extras.add_special_token.setdefault("bos", False)
    if (template := folder / "chat_template.jinja").is_file():  # It outranks the config's.
        extras.chat_template = template.read_text(encoding="utf-8")
    if not extras.chat_template:
        raise CannotConvertError("it has no chat template, as an “Instruct” version would")
    if not extras.merges or "eos" not in extras.special_token_ids:
        raise CannotConvertError("its tokenizer is incomplete")
    return extras
