"""A model's own chat template, applied so that nothing in a message can pose as a control token."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NoReturn

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from sidekin.core.errors import Remedy, SidekinError

Turns = list[dict[str, Any]]
Tools = Sequence[dict[str, Any]]

# Put inside any control token's spelling in a message. The text is tokenized in pieces, cut at
# these marks, so the spelling can only become ordinary tokens. It is a Unicode noncharacter.
_BREAK = "\ufdd0"
_CUT = "\ufdd1"
_GENERATION_TAG = re.compile(r"(\{%-?\s*)(end)?generation(\s*-?%\})")


@dataclass(frozen=True)
class Prompt:
    tokens: list[int]
    prefix_end: int
    """The tokens before this are the same in every conversation."""
    content_end: int
    """The tokens from here on close the last message and open the reply."""
    opens_thinking: bool = False
    is_adapted: bool = False
    """Whether the model's adapter is on from `prefix_end`."""


def shared_length(first: Sequence[object], second: Sequence[object]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))


def broken(value: Any, pattern: re.Pattern[str]) -> Any:
    """A copy of some JSON in which no token can span the end of a match."""
    if isinstance(value, dict):
        return {broken(key, pattern): broken(each, pattern) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [broken(each, pattern) for each in value]
    return pattern.sub(rf"\g<0>{_BREAK}", value) if isinstance(value, str) else value


def _refuse(message: str) -> NoReturn:
    raise jinja2.TemplateError(message)


def to_json(value: Any, **options: Any) -> str:
    return json.dumps(value, **{"ensure_ascii": False, **options})


class ChatTemplate:
    def __init__(
        self,
        source: str,
        named_tokens: dict[str, str],
        control_texts: list[str],
        tokenize: Callable[[str], list[int]],
        opening_token: int | None,
    ) -> None:
        if not source:
            raise SidekinError(
                "This file has no chat template, so it cannot hold a conversation. "
                "Choose a model marked Instruct or Chat.",
                Remedy.CHOOSE_MODEL,
            )
        self._tokenize = tokenize
        self._opening = [] if opening_token is None else [opening_token]
        spellings = "|".join(map(re.escape, control_texts)) or "(?!)"
        self._whole_control = re.compile(spellings)
        self._control = re.compile(f"(?={spellings}).", re.DOTALL)
        # The template comes from a downloaded file, so it runs in a sandbox.
        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        environment.filters["tojson"] = to_json
        environment.globals |= named_tokens | {
            "raise_exception": _refuse,
            "strftime_now": lambda pattern: "",  # A date there would outdate the cache every day.
            "add_generation_prompt": True,
            "enable_thinking": False,  # It would be minutes before a laptop began to answer.
        }
        self._landmarks = lru_cache(maxsize=4)(self._find_landmarks)
        try:
            # These tags only mark text for training.
            self._template = environment.from_string(_GENERATION_TAG.sub(_as_plain_block, source))
        except jinja2.TemplateError as error:
            raise _unusable(error) from error
        self._has_system_role = True
        try:
            # Some templates drop the system prompt, and some move it to the newest turn.
            turns = [_user("¶¶¶"), {"role": "assistant", "content": "b"}, _user("c")]
            self._has_system_role = "§§§" in self._render("§§§", turns).partition("¶¶¶")[0]
        except SidekinError:
            self._has_system_role = False
        self._render("a", [_user("a")])

    def text(self, system: str, turns: Turns, tools: Tools = ()) -> str:
        return self._render(system, turns, tools).replace(_BREAK, "")

    def without_controls(self, text: str) -> str:
        """Tags such as <tool_call> are kept, since they read as text whatever their tokens."""
        return self._whole_control.sub(lambda found: found[0] * ("tool" in found[0]), text)

    def prompt(
        self, system: str, turns: Turns, tools: Tools = (), *, may_think: bool = True
    ) -> Prompt:
        """A last turn that is marked `unfinished` is left open, for the model to go on with."""
        rendered = self._render(system, turns, tools)
        tokens = self._tokens(rendered)
        reply = turns[-1:] if turns[-1].get("unfinished") else []
        prefix, closing = self._landmarks(json.dumps([system, tools, reply]))
        prefix_end = shared_length(prefix, tokens)
        content_end = max(len(tokens) - closing, prefix_end)
        thinking = rendered.rstrip().endswith("<think>")
        if thinking and not may_think:
            tokens += self._tokenize("</think>\n\n")
        return Prompt(tokens, prefix_end, content_end, thinking and may_think)

    def _find_landmarks(self, fixed_part: str) -> tuple[list[int], int]:
        """Found by trying messages that differ, which works for any template."""
        system, tools, reply = json.loads(fixed_part)
        first, other, longer = (
            self._tokens(self._render(system, [_user(text), *reply], tools))
            for text in ("a", "1", "a b")
        )
        return first[: shared_length(first, other)], len(first) - shared_length(first, longer)

    def _render(self, system: str, turns: Turns, tools: Tools = ()) -> str:
        if self._has_system_role:
            turns = [{"role": "system", "content": system}, *turns]
        else:
            turns = [_user(f"{system}\n\n{turns[0]['content']}"), *turns[1:]]
        if unfinished := turns[-1].get("unfinished"):
            turns = [*turns[:-1], turns[-1] | {"content": turns[-1]["content"] + _CUT}]
        given = {"messages": turns} | ({"tools": [*tools]} if tools else {})
        try:
            rendered = self._template.render(broken(given, self._control))
            return rendered[: rendered.rindex(_CUT)] if unfinished else rendered
        except Exception as error:  # A template is a program, and can fail in any way.
            raise _unusable(error) from error

    def _tokens(self, rendered: str) -> list[int]:
        tokens = [token for piece in rendered.split(_BREAK) for token in self._tokenize(piece)]
        return tokens if tokens[: len(self._opening)] == self._opening else self._opening + tokens


def _user(text: str) -> dict[str, Any]:
    return {"role": "user", "content": text}


def _as_plain_block(tag: re.Match[str]) -> str:
    return f"{tag[1]}{'endif' if tag[2] else 'if true'}{tag[3]}"


def _unusable(error: Exception) -> SidekinError:
    return SidekinError(f"This model's chat template failed: {error}", Remedy.CHOOSE_MODEL)
