"""One reply as it is written: text to show, until a call begins, and then the calls."""

import codecs
from dataclasses import dataclass

from sidekin.models.local.calls.dialect import Call, Dialect
from sidekin.models.local.calls.grammar import Grammar
from sidekin.models.local.calls.schema import Json
from sidekin.models.local.llama import Llama
from sidekin.models.local.sampler import Sampler
from sidekin.models.local.template import shared_length


@dataclass(frozen=True)
class ReplyRules:
    dialect: Dialect
    tools: list[Json]
    schema: Json | None = None
    threshold: float | None = None
    """See `Dialect.threshold`."""
    has_seen_calls: bool = False


class Reply:
    def __init__(self, llama: Llama, rules: ReplyRules) -> None:
        self.ended = False
        self._llama = llama
        self._rules = rules
        self._sampler = Sampler(llama)
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._opener = rules.dialect.opener.encode()
        self._watching = rules.schema is None and (bool(rules.tools) or rules.has_seen_calls)
        self._begun = False
        self._held = b""
        """What may be the start of the opener, or else all that has been written since it."""
        self._calling = False

    def write(self) -> tuple[list[int], str]:
        """The next tokens, and the text that can now be shown."""
        token = self._sampler.choose() if self._begun else self._first_token()
        self._begun = True
        if self._llama.ends_reply(token):
            self.ended = True
            return [], self._decoder.decode(b"" if self._calling else self._held, final=True)
        if self._calling:
            return self._continue_call(token), ""
        if self._rules.schema is not None:
            self._sampler.accept(token)

        written = self._held + self._llama.piece(token)
        if self._watching and self._opener in written:
            return self._begin_call(written)
        starts = range(len(written)) if self._watching else ()
        start = next((at for at in starts if self._opener.startswith(written[at:])), len(written))
        self._held = written[start:]
        return [token], self._decoder.decode(written[:start])

    def calls(self) -> list[Call]:
        """None of a reply that was cut short."""
        if not (self.ended and self._calling):
            return []
        return self._rules.dialect.read(self._held.decode(errors="replace"), self._rules.tools)

    def close(self) -> None:
        self._sampler.close()

    def _first_token(self) -> int:
        rules = self._rules
        if rules.schema is not None:
            grammar = Grammar()
            self._sampler.constrain(grammar.text(grammar.value(rules.schema, rules.schema)))
        elif self._watching and (rules.threshold is not None or not rules.tools):
            # Whether to act is too weighty a choice to leave to the temperature.
            opening = self._llama.continuation("\n", rules.dialect.opener)[:1]
            for token in opening:
                if rules.tools and self._sampler.probability(token) >= (rules.threshold or 0):
                    return token
                self._sampler.rule_out(token)
        return self._sampler.choose()

    def _begin_call(self, written: bytes) -> tuple[list[int], str]:
        """The token that completed the opener is chosen again, since it may run on wrongly."""
        start = written.index(self._opener)
        text = self._decoder.decode(written[:start], final=True)
        if not self._rules.tools:
            self.ended = True
            return [], text
        unwritten = written[len(self._held) : start + len(self._opener)].decode(errors="ignore")
        self._sampler.constrain(self._rules.dialect.grammar(self._rules.tools, unwritten))
        self._calling = True
        return self._continue_call(self._sampler.choose()), text

    def _continue_call(self, token: int) -> list[int]:
        """Text that could not be otherwise is read in one batch, not written token by token."""
        self._add_to_call(token)
        tokens = [token]
        for forced in self._forced_tokens():
            if not self._sampler.allows(forced):
                break
            self._add_to_call(forced)
            tokens.append(forced)
        return tokens

    def _add_to_call(self, token: int) -> None:
        self._sampler.accept(token)
        self._held += self._llama.piece(token)
        self._held = self._held[max(self._held.find(self._opener), 0) :]

    def _forced_tokens(self) -> list[int]:
        dialect, written = self._rules.dialect, self._held.decode(errors="replace")
        heads = (dialect.opener + dialect.head(tool) for tool in self._rules.tools)
        possible = sorted(head for head in heads if head.startswith(written))
        if not possible:
            return []
        certain = possible[0][len(written) : shared_length(possible[0], possible[-1])]
        # The last is left to the model, because it may join with what follows.
        return self._llama.continuation(written, certain)[:-1]
