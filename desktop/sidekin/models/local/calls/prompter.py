"""Chooses a model's dialect, and puts a request through that and the chat template."""

import json
import re
from contextlib import suppress
from functools import lru_cache

from sidekin.core.errors import SidekinError
from sidekin.models.local.calls.dialect import Arrangement, Dialect
from sidekin.models.local.calls.guided import Guided
from sidekin.models.local.calls.native import detect
from sidekin.models.local.calls.schema import Json
from sidekin.models.local.template import ChatTemplate, Prompt, Turns, broken, shared_length

# Few vocabularies have tokens for all of these, so the template's own guard is not enough. Each
# is broken in mid-word, where the tokenizer would not have cut it.
_CALL_SYNTAX = re.compile(
    r"</?[tfp](?=ool_call|ool_response|ools>|unction[=>]|arameter[=>])"
    f"|{re.escape(Guided.opener[0])}(?={re.escape(Guided.opener[1:])})"
)
_GREETING: Turns = [{"role": "user", "content": "hi"}]


class Prompter:
    def __init__(self, template: ChatTemplate, tool_template: ChatTemplate | None = None) -> None:
        """Some models bring a second template, for use with tools."""
        self._template = template
        self._tool_template = tool_template or template
        self._native = detect(self._tool_template)
        self._choose = lru_cache(maxsize=16)(self._choose_for)

    def dialect(self, tools: list[Json]) -> Dialect:
        return self._choose(json.dumps(tools))[0]

    def text(self, system: str, turns: Turns, tools: list[Json]) -> str:
        template, given = self._arrange(system, turns, tools)
        return template.text(given.system, given.turns, given.tools)

    def prompt(self, system: str, turns: Turns, tools: list[Json], *, may_think: bool) -> Prompt:
        template, given = self._arrange(system, turns, tools)
        return template.prompt(given.system, given.turns, given.tools, may_think=may_think)

    def describe(self, tools: list[Json]) -> str:
        """The lines that the tools add, whether the dialect or the template writes them."""
        bare, whole = (
            self._template.without_controls(self.text("§§§", _GREETING, each))
            .replace("§§§", "")
            .splitlines()
            for each in ([], tools)
        )
        added = whole[shared_length(bare, whole) :]
        return "\n".join(added[: len(added) - shared_length(bare[::-1], added[::-1])]).strip()

    def _arrange(
        self, system: str, turns: Turns, tools: list[Json]
    ) -> tuple[ChatTemplate, Arrangement]:
        dialect, template = self._choose(json.dumps(tools))
        return template, dialect.arrange(*broken([system, turns, tools], _CALL_SYNTAX))

    def _choose_for(self, tools_json: str) -> tuple[Dialect, ChatTemplate]:
        tools = json.loads(tools_json)
        if self._native and (tools or self._tool_template is self._template):
            given = self._native.arrange("a", _GREETING, tools)
            with suppress(SidekinError):  # Some templates fail on an unusual schema.
                self._tool_template.text(given.system, given.turns, given.tools)
                return self._native, self._tool_template
        return Guided(), self._template
