"""Chooses a model's dialect, and puts a request through that and the chat template."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from sidekin.core.errors import SidekinError
from sidekin.models.local.calls.dialect import Arrangement, Dialect
from sidekin.models.local.calls.guided import Guided
from sidekin.models.local.calls.native import detect
from sidekin.models.local.calls.requests import is_chat
from sidekin.models.local.calls.schema import Json
from sidekin.models.local.calls.trained import Trained
from sidekin.models.local.template import ChatTemplate, Prompt, Turns, broken, shared_length

# Few vocabularies have tokens for all of these, so the template's own guard is not enough. Each
# is broken in mid-word, where the tokenizer would not have cut it.
_CALL_SYNTAX = re.compile(
    r"</?[tfp](?=ool_call|ool_response|ools>|unction[=>]|arameter[=>])"
    r"|Ac(?=tion: [\w.-]+\()"
)
_GREETING: Turns = [{"role": "user", "content": "hi"}]


def may_call(request: Json) -> bool:
    return bool(request["tools"]) and request["reply_schema"] is None


class Prompter:
    def __init__(
        self,
        template: ChatTemplate,
        tool_template: ChatTemplate | None = None,
        learnt_tools: Collection[str] = (),
    ) -> None:
        """Some models bring a second template, for use with tools."""
        self._learnt_tools = learnt_tools
        self._template = template
        self._tool_template = tool_template or template
        self._native = detect(self._tool_template)
        self._choose = lru_cache(maxsize=16)(self._choose_for)

    @property
    def knows_tools(self) -> bool:
        return self._native is not None

    def dialect(self, tools: list[Json]) -> Dialect:
        return self._choose(json.dumps(tools))[0]

    def text(self, request: Json) -> str:
        """The request has `system`, `turns`, `tools` and `reply_schema`."""
        _, template, given = self._arrange(request)
        return template.text(given.system, given.turns, given.tools)

    def prompt(self, request: Json) -> Prompt:
        dialect, template, given = self._arrange(request)
        may_think = request["reply_schema"] is None
        prompt = template.prompt(given.system, given.turns, given.tools, may_think=may_think)
        return replace(prompt, is_adapted=dialect.is_trained)

    def describe(self, tools: list[Json]) -> str:
        """The lines that the tools add, whether the dialect or the template writes them."""
        greeting = {"system": "§§§", "turns": _GREETING, "reply_schema": None}
        bare, whole = (
            self._template.without_controls(self.text(greeting | {"tools": each}))
            .replace("§§§", "")
            .splitlines()
            for each in ([], tools)
        )
        added = whole[shared_length(bare, whole) :]
        for line in reversed(bare[shared_length(bare, whole) :]):
            if line in added:
                del added[-1 - added[::-1].index(line)]
        return "\n".join(added).strip().removesuffix(Guided.opener).strip()

    def _arrange(self, request: Json) -> tuple[Dialect, ChatTemplate, Arrangement]:
        dialect, template = self._choose(json.dumps(request["tools"]))
        system, turns, tools = (
            broken(request[part], _CALL_SYNTAX) for part in ("system", "turns", "tools")
        )
        return dialect, template, dialect.arrange(system, turns, tools, may_call(request))

    def _choose_for(self, tools_json: str) -> tuple[Dialect, ChatTemplate]:
        tools = json.loads(tools_json)
        if self._learnt_tools and is_chat(tools):
            return Trained(self._learnt_tools), self._template
        if self._native and (tools or self._tool_template is self._template):
            given = self._native.arrange("a", _GREETING, tools, may_call=True)
            with suppress(SidekinError):  # Some templates fail on an unusual schema.
                self._tool_template.text(given.system, given.turns, given.tools)
                return self._native, self._tool_template
        return Guided(), self._template
