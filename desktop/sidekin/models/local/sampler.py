"""Chooses each token of one reply: freely at first, and within a grammar once it is given one."""

import ctypes
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from sidekin.core.errors import Remedy, SidekinError
from sidekin.models.local.llama import Llama, api

# A name, a path or a choice has one right answer. Past this it is prose, which loops if it always
# takes the likeliest token.
CAREFUL_TOKENS = 64
# Trying the whole vocabulary against a grammar takes about as long as a token does.
LIKELIEST_FEW = 128
_CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])


class Sampler:
    def __init__(self, llama: Llama) -> None:
        self._llama = llama
        # Cool, and a little averse to repeating itself, as small models need to be.
        self._chain = self._new_chain(repeat_penalty=1.1)
        self._grammar: Any = None
        self._constrained_tokens = self._careful_left = 0

    def take_care(self) -> None:
        """For a free reply that reports facts."""
        self._careful_left = CAREFUL_TOKENS

    def probability(self, tokens: list[int]) -> float:
        """That the next is one of these."""
        logits = self._llama.logits()
        weights = np.exp(logits - logits.max())
        return float(weights[tokens].sum() / weights.sum())

    def rule_out(self, tokens: list[int]) -> None:
        """For the next choice only."""
        self._llama.logits()[tokens] = -np.inf

    def lean(self, biases_of: Callable[[Iterable[str]], list[float]]) -> None:
        """Likewise. Only the likeliest are weighed, and they stay ahead of the rest."""
        logits = self._llama.logits()
        likeliest = self._llama.likeliest(LIKELIEST_FEW)
        pieces = (self._llama.piece(token).decode(errors="replace") for token in likeliest)
        if biases := biases_of(pieces):
            logits[likeliest] += np.array(biases) - min(biases)

    def constrain(self, grammar: str) -> None:
        text = grammar.encode(errors="replace")
        self._grammar = api.llama_sampler_init_grammar(self._llama.vocabulary, text, b"root")
        if not self._grammar:
            raise SidekinError("This model cannot follow a tool's schema.", Remedy.CHOOSE_MODEL)
        api.llama_sampler_free(self._chain)
        self._chain = self._new_chain(repeat_penalty=1.0)  # Paths and punctuation must repeat.

    def choose(self) -> int:
        """The grammar is not moved on until the token is accepted."""
        logits = self._llama.logits()
        if not self._grammar:
            self._careful_left -= 1
            is_free = self._careful_left < 0
            return self._llama.sample(self._chain) if is_free else int(logits.argmax())
        careful = self._constrained_tokens < CAREFUL_TOKENS
        token = int(logits.argmax()) if careful else self._llama.sample(self._chain)
        if self.allows(token):
            return token
        allowed = self._allowed(np.array(self._llama.likeliest(LIKELIEST_FEW)))
        if not len(allowed):
            allowed = self._allowed(np.arange(len(logits)))
        if not len(allowed):
            raise SidekinError("This model cannot spell a tool's call.", Remedy.CHOOSE_MODEL)
        return int(allowed[logits[allowed].argmax()])

    def allows(self, token: int) -> bool:
        return len(self._allowed(np.array([token]))) > 0

    def accept(self, token: int) -> None:
        """It must be allowed, or llama.cpp ends the process."""
        api.llama_sampler_accept(self._grammar, token)
        self._constrained_tokens += 1

    def close(self) -> None:
        for each in filter(None, (self._chain, self._grammar)):
            api.llama_sampler_free(each)

    def _allowed(self, tokens: np.ndarray) -> np.ndarray:
        candidates = np.zeros(len(tokens), _CANDIDATE)
        candidates["id"] = tokens
        data = candidates.ctypes.data_as(api.llama_token_data_p)
        array = api.llama_token_data_array(data, len(tokens), -1, False)
        api.llama_sampler_apply(self._grammar, ctypes.byref(array))
        return np.asarray(tokens[candidates["logit"] == 0])

    def _new_chain(self, repeat_penalty: float) -> Any:
        chain = api.llama_sampler_chain_init(api.llama_sampler_chain_default_params())
        size = self._llama.vocabulary_size
        for stage in (
            api.llama_sampler_init_top_k(40),
            api.llama_sampler_init_penalties(size, 64, repeat_penalty, 0.0, 0.0),
            api.llama_sampler_init_min_p(0.1, 1),
            api.llama_sampler_init_temp(0.5),
            api.llama_sampler_init_dist(api.LLAMA_DEFAULT_SEED),
        ):
            api.llama_sampler_chain_add(chain, stage)
        return chain
