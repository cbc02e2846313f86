"""A thin layer over llama.cpp's C API: one model and one sequence. Only the worker imports it."""

import ctypes
import hashlib
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import llama_cpp
import numpy as np
import psutil

from sidekin.core.errors import Remedy, SidekinError
from sidekin.core.wording import slug
from sidekin.home.paths import bundled

BATCH = 256
LEARNT_TOOLS_KEY = "sidekin.tools"
_LOG_ERROR = 4
_SEQUENCE = 0
_PARTIAL = llama_cpp.LLAMA_STATE_SEQ_FLAGS_PARTIAL_ONLY
_ABORTED = 2

api: Any = llama_cpp  # Its annotations describe ctypes' internals, and reject ordinary calls.
_MOST_ERRORS = 1000  # So that model.log, which each load starts afresh, stays small.
_errors: list[str] = []


def _log(level: int, text: bytes, _: object) -> None:
    if level == _LOG_ERROR and len(_errors) < _MOST_ERRORS:
        _errors.append(text.decode(errors="replace").strip())
        print(_errors[-1], file=sys.stderr, flush=True)


_log_callback = api.llama_log_callback(_log)


def _default_threads() -> int:
    """More threads than physical cores only get in each other's way."""
    process = psutil.Process()
    allowed = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else 512
    return min(psutil.cpu_count(logical=False) or 1, allowed)


def _default_context() -> int:
    """The cache takes up to 0.2 MB a token, so a small machine gets a smaller one."""
    return 8192 if psutil.virtual_memory().total > 7 * 2**30 else 4096


class Llama:
    def __init__(self, path: Path, context_tokens: int | None, threads: int, use_gpu: bool) -> None:
        api.llama_log_set(_log_callback, None)
        api.llama_backend_init()
        on_gpu = use_gpu and api.llama_supports_gpu_offload()
        try:
            self._load(path, context_tokens, threads or _default_threads(), on_gpu)
        except SidekinError:
            if not on_gpu:
                raise
            on_gpu = False  # Too large for the graphics card, but perhaps not for main memory.
            self._load(path, context_tokens, threads or _default_threads(), on_gpu)
        self.parameters: int = api.llama_model_n_params(self._model)
        name = ctypes.create_string_buffer(256)
        api.llama_model_meta_val_str(self._model, b"general.name", name, len(name))
        self.name = name.value.decode(errors="replace")
        self.vocabulary = api.llama_model_get_vocab(self._model)
        self.vocabulary_size: int = api.llama_vocab_n_tokens(self.vocabulary)
        self._memory = api.llama_get_memory(self._context)
        self.context_tokens: int = api.llama_n_ctx(self._context)
        self.can_rewind = not (
            api.llama_model_is_recurrent(self._model)
            or api.llama_model_is_hybrid(self._model)
            or api.llama_model_n_swa(self._model)
        )
        self.adapter_path = (
            bundled("resources") / f"adapters/{slug(self.name)}-{self.parameters}.gguf"
        )
        self._adapter: Any = None
        self.learnt_tools: list[str] = []
        """Those that its adapter was trained on. Most models have no adapter."""
        adapter_digest = self._load_adapter() if self.adapter_path.is_file() else ""
        status = path.stat()
        made_by = (path, status.st_size, status.st_mtime_ns, llama_cpp.__version__, on_gpu)
        self.identity = hashlib.sha256(f"{made_by}{adapter_digest}".encode()).hexdigest()[:16]
        """Differs whenever a saved state might not suit."""
        self._should_stop: Callable[[], bool] = lambda: False
        self._abort_callback = api.ggml_abort_callback(lambda _: self._should_stop())

    def _load(self, path: Path, context_tokens: int | None, threads: int, on_gpu: bool) -> None:
        _errors.clear()
        model = api.llama_model_default_params()
        model.n_gpu_layers = -1 if on_gpu else 0
        self._model = api.llama_model_load_from_file(bytes(path), model)
        if self._model:
            trained = api.llama_model_n_ctx_train(self._model) or _default_context()
            context = api.llama_context_default_params()
            context.n_ctx = min(context_tokens or _default_context(), trained)
            context.n_batch = context.n_ubatch = BATCH
            context.n_threads = context.n_threads_batch = threads
            context.swa_full = False
            context.op_offload = context.offload_kqv = on_gpu
            if not on_gpu:  # On a CPU it speeds up reading a little, and slows writing a lot.
                context.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
            self._context = api.llama_init_from_model(self._model, context)
            if self._context:
                return
            api.llama_model_free(self._model)
        cause = _errors[0].rpartition("error loading model: ")[2] if _errors else "no cause given"
        raise SidekinError(f"{path.name} could not be loaded: {cause}.", Remedy.CHOOSE_MODEL)

    def _load_adapter(self) -> str:
        self._adapter = api.llama_adapter_lora_init(self._model, bytes(self.adapter_path))
        if not self._adapter:
            raise SidekinError(f"{self.adapter_path} is damaged. Install Sidekin again.")
        names = ctypes.create_string_buffer(4096)
        api.llama_adapter_meta_val_str(self._adapter, LEARNT_TOOLS_KEY.encode(), names, len(names))
        self.learnt_tools = names.value.decode().split()
        return hashlib.sha256(self.adapter_path.read_bytes()).hexdigest()

    def use_adapter(self, strength: float) -> None:
        """For the tokens that are read from now on. Asking for what is so already costs nothing."""
        if self._adapter:
            adapters = (api.llama_adapter_lora_p_ctypes * 1)(self._adapter)
            scales = (ctypes.c_float * 1)(strength)
            api.llama_set_adapters_lora(self._context, adapters, strength > 0, scales)

    def chat_template(self, name: bytes | None = None) -> str:
        return bytes(api.llama_model_chat_template(self._model, name) or b"").decode()

    @property
    def opening_token(self) -> int | None:
        """The token that this model wants at the start of every text, if it wants one."""
        wanted = api.llama_vocab_get_add_bos(self.vocabulary)
        return int(api.llama_vocab_bos(self.vocabulary)) if wanted else None

    def named_tokens(self) -> dict[str, str]:
        """What chat templates call bos_token and eos_token."""
        tokens = {"bos_token": api.llama_vocab_bos, "eos_token": api.llama_vocab_eos}
        return {name: self._text(find(self.vocabulary)) for name, find in tokens.items()}

    def control_texts(self) -> list[str]:
        """The spellings that the tokenizer would turn into tokens with a special meaning."""
        special = llama_cpp.LLAMA_TOKEN_ATTR_CONTROL | llama_cpp.LLAMA_TOKEN_ATTR_USER_DEFINED
        texts = (
            self._text(token)
            for token in range(self.vocabulary_size)
            if api.llama_vocab_get_attr(self.vocabulary, token) & special
        )
        # Some vocabularies list runs of blanks as special, and those are harmless.
        return [text for text in texts if len(text.strip("\n\t ▁")) > 1]

    def tokenize(self, text: str, *, special: bool) -> list[int]:
        data = text.encode(errors="replace")
        # The worst case is a space, which some vocabularies spell in three byte tokens.
        tokens = (llama_cpp.llama_token * (3 * len(data) + 3))()
        size = api.llama_tokenize(
            self.vocabulary, data, len(data), tokens, len(tokens), False, special
        )
        return list(tokens[:size])

    def continuation(self, written: str, more: str) -> list[int]:
        """The tokens of `more` as they would follow `written`. Empty if one would span both."""
        tokens, wanted = self.tokenize(written + more, special=True), more.encode(errors="replace")
        start, spelt = len(tokens), b""
        while start and len(spelt) < len(wanted):
            start -= 1
            spelt = self.piece(tokens[start]) + spelt
        return tokens[start:] if spelt == wanted else []

    def piece(self, token: int) -> bytes:
        buffer = ctypes.create_string_buffer(512)
        size = api.llama_token_to_piece(self.vocabulary, token, buffer, len(buffer), 0, True)
        return buffer.raw[: max(size, 0)]

    def ends_reply(self, token: int) -> bool:
        return bool(api.llama_vocab_is_eog(self.vocabulary, token))

    def evaluate(
        self, tokens: Sequence[int], should_stop: Callable[[], bool] | None = None, guessed: int = 0
    ) -> bool:
        """Append at most BATCH tokens. False if it was stopped part of the way.

        If the last few are `guessed`, the logits from before them are kept for `swap_logits`.
        """
        # The callback runs between any two operations, which would slow generation down.
        self._should_stop = should_stop or self._should_stop
        callback = self._abort_callback if should_stop else api.ggml_abort_callback()
        api.llama_set_abort_callback(self._context, callback, None)
        array = (llama_cpp.llama_token * len(tokens))(*tokens)
        batch = api.llama_batch_get_one(array, len(tokens))
        batch.logits = wanted = (ctypes.c_int8 * len(tokens))()
        wanted[-1] = wanted[-1 - guessed] = 1
        status = api.llama_decode(self._context, batch)
        if status not in (0, _ABORTED):
            raise RuntimeError(f"llama_decode returned {status}")
        return bool(status == 0)

    def logits(self, output: int = -1) -> np.ndarray:
        """For the next token. It is llama.cpp's own memory, so a change reaches its samplers."""
        row = api.llama_get_logits_ith(self._context, output)
        return np.ctypeslib.as_array(row, (self.vocabulary_size,))

    def likeliest(self, most: int) -> list[int]:
        """Of the next token, the likeliest first."""
        logits = self.logits()
        few = np.argpartition(logits, -most)[-most:]
        return list(few[np.argsort(-logits[few])].tolist())

    def swap_logits(self) -> None:
        """Those from before the guessed tokens change places with those from after them."""
        before, after = self.logits(-2), self.logits()
        before[:], after[:] = after.copy(), before.copy()

    def sample(self, sampler: Any) -> int:
        return int(api.llama_sampler_sample(sampler, self._context, -1))

    def truncate(self, length: int) -> None:
        if not api.llama_memory_seq_rm(self._memory, _SEQUENCE, length, -1):
            raise RuntimeError(f"The model cannot go back to token {length}")

    def checkpoint(self) -> bytes:
        """The part of the state that cannot be rewound."""
        size = api.llama_state_seq_get_size_ext(self._context, _SEQUENCE, _PARTIAL)
        buffer = (ctypes.c_uint8 * size)()
        api.llama_state_seq_get_data_ext(self._context, buffer, size, _SEQUENCE, _PARTIAL)
        return bytes(buffer)

    def restore_checkpoint(self, state: bytes) -> None:
        data = (ctypes.c_uint8 * len(state)).from_buffer_copy(state)
        if not api.llama_state_seq_set_data_ext(
            self._context, data, len(data), _SEQUENCE, _PARTIAL
        ):
            raise RuntimeError("A checkpoint was refused")

    def state_bytes(self) -> int:
        return int(api.llama_state_seq_get_size(self._context, _SEQUENCE))

    def save_state(self, path: Path) -> bool:
        no_tokens = (llama_cpp.llama_token * 0)()
        return bool(
            api.llama_state_seq_save_file(self._context, bytes(path), _SEQUENCE, no_tokens, 0)
        )

    def load_state(self, path: Path) -> bool:
        no_tokens, count = (llama_cpp.llama_token * 1)(), ctypes.byref(ctypes.c_size_t())
        return bool(
            api.llama_state_seq_load_file(
                self._context, bytes(path), _SEQUENCE, no_tokens, 0, count
            )
        )

    def _text(self, token: int) -> str:
        text = api.llama_vocab_get_text(self.vocabulary, token) if token >= 0 else b""
        return bytes(text).decode(errors="replace")
