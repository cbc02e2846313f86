"""One reply as it is written: text to show, until a call begins, and then the calls."""

import codecs
from functools import partial

from sidekin.models.local.calls.dialect import Call, Dialect
from sidekin.models.local.calls.grammar import Grammar
from sidekin.models.local.calls.leaning import Leaning
from sidekin.models.local.calls.prompter import may_call
from sidekin.models.local.calls.requests import is_chat, last_request, this_turn, was_done
from sidekin.models.local.calls.schema import Json
from sidekin.models.local.llama import Llama
from sidekin.models.local.sampler import Sampler
from sidekin.models.local.template import shared_length

# Untrained, a model chooses a step that the request needs by a wide margin, and an idle one by a
# narrow one.
ODDS_TO_ACT = 3
# Asked to put a receipt into its own words, a small model rambles, or denies what it has done.
AFTER_RECEIPTS = "Done."
# At full strength an adapter writes curtly and forgets what the model knew.
ADAPTER_IN_PROSE = 0.4


class Reply:
    def __init__(self, llama: Llama, dialect: Dialect, request: Json, *, is_retry: bool) -> None:
        self.ended = False
        self.must_choose = bool(dialect.just_reply) and may_call(request)
        """Whether the prompt ends at a choice between a call and a plain reply."""
        self._llama = llama
        self._dialect = dialect
        self._tools: list[Json] = request["tools"]
        self._choices = dialect.choices(request["turns"], self._tools)
        last = request["turns"][-1]
        self._has_result = last["role"] == "tool" and not last.get("is_receipt")
        self._turns = request["turns"]
        results = [result for _, result in this_turn(self._turns)]
        in_chat = is_chat(self._tools)
        is_done = results and all(result.get("is_receipt") for result in results)
        self._opening = AFTER_RECEIPTS if is_done and in_chat else ""
        has_changed = any(result.get("has_changed") for result in results)
        self._may_say_done = not last.get("has_failed") and (has_changed or not in_chat)
        self._leaning: Leaning | None = None
        self._schema: Json | None = request["reply_schema"]
        # With its tools taken away, a model may still imitate its earlier calls.
        known = self._tools or [call for turn in request["turns"] for call in turn.get("calls", ())]
        self._triggers = dialect.triggers(known) if known and self._schema is None else []
        self._sampler = Sampler(llama)
        if dialect.is_trained and not is_retry:  # Its likeliest words are its most accurate.
            self._sampler.take_care()
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._held = ""
        """What may be the start of a call, or else all of the calls so far."""
        self._begun = self._calling = self._is_set_on_a_call = False

    @property
    def adapter_strength(self) -> float:
        """Calls, and replies that report a result, need all that it was taught."""
        return 1 if self._calling or self._turns[-1]["role"] == "tool" else ADAPTER_IN_PROSE

    def chooses_plain(self) -> bool:
        """Whether to act is too weighty to leave to chance, so one prompt has one answer."""
        if self._is_set_on_a_call:
            return False
        self._is_set_on_a_call = not self._prefers_plain()
        return not self._is_set_on_a_call

    def _prefers_plain(self) -> bool:
        """The wish to use a tool that is not on offer counts as a wish to reply."""
        dialect = self._dialect
        if dialect.is_trained:
            return self._probability([*map(dialect.head, self._choices)]) <= 0.5
        needless = [tool for tool in self._tools if tool not in self._choices]
        plain = self._probability([dialect.just_reply, *map(dialect.head, needless)])
        calls = (self._probability([dialect.head(tool)]) for tool in self._choices)
        return plain * ODDS_TO_ACT >= max(calls, default=0)

    def plain_tokens(self) -> list[int]:
        """What tells the model that it has chosen to just reply."""
        dialect = self._dialect
        return self._llama.continuation(dialect.opener, dialect.just_reply + self._opening)

    def go_plain(self) -> None:
        self.must_choose, self._held = False, self._opening

    def write(self) -> tuple[list[int], str]:
        """The next tokens, and the text that can now be shown."""
        if self._leaning:
            self._sampler.lean(partial(self._leaning.biases, self._held))
        token = self._sampler.choose() if self._begun else self._first_token()
        if self._llama.ends_reply(token):
            self.ended = True
            if self._opening and self._calling and not self.calls():
                self._calling = False  # It has come to the end of a list, and begun again.
                return [], self._opening
            return [], "" if self._calling else self._held + self._decoder.decode(b"", final=True)
        if self._calling:
            return self._continue_call(token), ""
        if self._schema is not None:
            self._sampler.accept(token)

        written = self._held + self._decoder.decode(self._llama.piece(token))
        start = next((at for at in range(len(written)) if self._may_begin(written[at:])), None)
        text, rest = (written, "") if start is None else (written[:start], written[start:])
        if not rest.startswith(tuple(self._triggers)):
            self._held = rest
            return [token], text
        if not self._tools:
            self.ended = True
            return [], text
        # The token that completed the trigger is chosen again, since it may run on wrongly.
        self._begin_call(self._held[start:])
        return self._continue_call(self._sampler.choose()), text

    def calls(self) -> list[Call]:
        """None of a reply that was cut short, and no change that has just been made."""
        calls = self._dialect.read(self._held, self._tools) if self.ended and self._calling else []
        return [call for call in calls if not (self._opening and was_done(*call, self._turns))]

    def close(self) -> None:
        self._sampler.close()

    def _first_token(self) -> int:
        self._begun = True
        if self._schema is not None:
            grammar = Grammar()
            self._sampler.constrain(grammar.text(grammar.value(self._schema, self._schema)))
        elif self.must_choose:
            self.must_choose, self._tools = False, self._choices
            self._begin_call(self._dialect.opener)
        elif self._triggers and not self._tools:  # Or the reply would end before it began.
            self._sampler.rule_out(self._llama.continuation("\n", self._dialect.opener)[:1])
        elif self._dialect.just_reply:
            if self._has_result:
                self._sampler.take_care()
            for form in () if self._may_say_done else (AFTER_RECEIPTS, AFTER_RECEIPTS.lower()):
                self._sampler.rule_out(self._llama.continuation("\n", form)[:1])
            if self._has_result and not self._dialect.is_trained:
                self._rule_out_an_echo()
        token = self._sampler.choose()
        # A result must not go unanswered.
        if self._triggers and not self._held and self._llama.ends_reply(token):
            self._sampler.rule_out([token])
            return self._sampler.choose()
        return token

    def _rule_out_an_echo(self) -> None:
        """The request was just said again, and a small model would go on to repeat it."""
        word = last_request(self._turns).partition(" ")[0]
        # Not a number, whose first digit may well be the answer's.
        for form in {word, word.capitalize()} if word[:1].isalpha() else ():
            self._sampler.rule_out(self._llama.continuation("\n", form)[:1])

    def _probability(self, options: list[str]) -> float:
        ways = (self._llama.continuation(self._dialect.opener, option) for option in options)
        return self._sampler.probability([*{tokens[0] for tokens in ways if tokens}])

    def _may_begin(self, text: str) -> bool:
        return any(text.startswith(each) or each.startswith(text) for each in self._triggers)

    def _begin_call(self, written: str) -> None:
        self._sampler.constrain(self._dialect.grammar(self._tools, written))
        if self._dialect.just_reply and not self._dialect.is_trained:
            self._leaning = Leaning(self._turns, self._tools)
        self._decoder.reset()
        self._held, self._calling = written, True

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
        self._held += self._decoder.decode(self._llama.piece(token))

    def _forced_tokens(self) -> list[int]:
        heads = (self._dialect.opener + self._dialect.head(tool) for tool in self._tools)
        possible = sorted(head for head in heads if head.startswith(self._held))
        if not possible:
            return []
        certain = possible[0][len(self._held) : shared_length(possible[0], possible[-1])]
        # The last is left to the model, because it may join with what follows.
        return self._llama.continuation(self._held, certain)[:-1]
