"""What is left of one row of the database. A table with no rule here loses the whole row."""

import json
import re
import secrets
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from sidekin.core.errors import SidekinError
from sidekin.store.conversations import KEPT_TEXT
from sidekin.upkeep.forgetting.contents import bytes_with
from sidekin.upkeep.forgetting.own_words import is_named
from sidekin.upkeep.forgetting.phrase import MARK, Phrase

Row = dict[str, Any]

NO_UNDO = "This can no longer be undone, because what it would bring back was forgotten."
# Columns and JSON keys whose values are Sidekin's own, and must stay as they are.
_STRUCTURE = {
    *("id", "chat_id", "task_id", "conversation_id", "parent_id", "card_id", "answers_call"),
    *("role", "kind", "state", "status", "mode", "phase", "style", "stands", "remedy", "preamble"),
    *("profile", "provider", "media_type", "action_sets", "day", "key", "timing", "digest"),
}
_STAMP_OR_ROUTINE = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:[\d:.+Z-]+|sidekin:\w+")


@dataclass(frozen=True)
class Change:
    values: Row | None
    """The columns that change. None if the row goes."""
    found: str
    is_old: bool = False
    """It is the visible text of a chat."""


def words_in(value: Any) -> Iterator[str]:
    """Every string that the user, a model or a tool may have had a hand in."""
    if isinstance(value, str) and not _STAMP_OR_ROUTINE.fullmatch(value):
        yield value
    elif isinstance(value, dict):
        yield from words_in([each for key, each in value.items() if key not in _STRUCTURE])
    elif isinstance(value, list):
        for each in value:
            yield from words_in(each)


def parsed(value: Any) -> Any:
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


class Rules:
    def __init__(self, phrase: Phrase, *, everywhere: bool) -> None:
        self._phrase, self._everywhere = phrase, everywhere
        self._aliases: dict[str, str] = defaultdict(lambda: f"forgotten-{secrets.token_hex(4)}")
        self._by_table = {
            "messages": self._message,
            "attachments": self._attachment,
            "cards": self._card,
            "job_notes": self._job_note,
            "marked_lines": self._mark,
            **dict.fromkeys(("conversations", "slots", "usage"), self._titled),
        }

    def change(self, table: str, row: Row) -> Change | None:
        texts = (each for each in row.values() if not isinstance(each, int | float | None))
        if not any(isinstance(each, bytes) or self._phrase.may_be_in(each) for each in texts):
            return None
        return self._by_table.get(table, self._whole_row)(row)

    def _first(self, value: Any) -> str:
        return next(filter(self._phrase.holds, words_in(value)), "")

    def _whole_row(self, row: Row) -> Change | None:
        found = self._first({column: parsed(value) for column, value in row.items()})
        blobs = (value for value in row.values() if isinstance(value, bytes))
        return Change(None, found) if found or any(map(self._is_in, blobs)) else None

    def _is_in(self, data: bytes) -> bool:
        with suppress(SidekinError):  # What cannot be opened could not be attached either.
            return bytes_with(data, self._phrase) is not None
        return False

    def _titled(self, row: Row) -> Change | None:
        """The row stays, or a job would run twice, and its tokens would not be counted."""
        if not (found := self._first(row)):
            return None
        values = {}
        for column, value in row.items():
            if self._first({column: value}):
                values[column] = self._aliases[value] if column in ("job_id", "purpose") else MARK
        if "title" in values and row.get("result"):
            values["result"] = MARK
        return Change(values, found)

    def _mark(self, row: Row) -> Change | None:
        """A note must not come to be trusted because the name of its source was forgotten."""
        if "/" in row["file"] and is_named(row["file"], self._phrase):
            return Change(None, row["file"])
        return Change({"source": MARK}, row["source"]) if self._first(row["source"]) else None

    def _job_note(self, row: Row) -> Change | None:
        """A planner knows its own lines by these, so the others must stay."""
        if self._first(row["job_id"]):
            return Change(None, row["job_id"])
        if not (found := self._first(row["value"])):
            return None
        left = "\n".join(line for line in found.splitlines() if not self._phrase.holds(line))
        return Change({"value": left} if left and not self._phrase.holds(left) else None, found)

    def _attachment(self, row: Row) -> Change | None:
        found = self._first([row["name"], row.get("text", "")])
        if not found and not self._is_in(row["data"]):
            return None
        left = {"name": MARK, "media_type": "text/plain", "data": MARK.encode(), "text": MARK}
        return Change({column: left[column] for column in left if column in row}, found)

    def _card(self, row: Row) -> Change | None:
        card = json.loads(row["body"])
        for file in card.get("files", ()):  # The way to the home is in each path, and is no fact.
            if self._phrase.holds(file["text"]):
                file["path"] = ""
        paths = [file.pop("path", "") for file in card.get("files", ())]
        if not (found := self._first(card)):
            return None
        if self._first(card.get("reversal")):
            told = [NO_UNDO] * (card["can_undo"] and not card["undone"])
            card |= {"reversal": None, "can_undo": False, "lines": card["lines"] + told}
        elif self._first(card.get("lines")) and _made_only_a_note(card):
            card |= {"reversal": None, "can_undo": False}
        if self._first(card.get("instruction")):
            card |= {"title": MARK, "summary": card["summary"] and MARK}
        left = self._blanked(card)
        for file, path in zip(left.get("files", ()), paths, strict=True):
            file["path"] = path
        return Change({"body": _dumped(left)}, found)

    def _message(self, row: Row) -> Change | None:
        before = json.loads(row["body"])
        body = dict(before)
        calls, echo, recalled = (body.pop(key, None) for key in ("tool_calls", "echo", "recalled"))
        kept = body.pop(KEPT_TEXT, "")
        shown = self._first(kept or body.get("text", ""))
        is_old = bool(shown) and row["role"] != "tool"
        body = self._blanked(body)
        if shown and "reasoning" in body:
            body["reasoning"] = MARK
        if calls:
            body["tool_calls"] = [*map(self._call, calls)]
        if recalled:
            body["recalled"] = [each for each in recalled if not self._first(each)]
        if kept := ("" if self._everywhere else shown) if is_old else kept:
            body[KEPT_TEXT] = kept
        # Signed reasoning is refused beside other words, and may hold the phrase in cipher.
        if echo and body | {"echo": echo} == before and not self._first(echo):
            body["echo"] = echo
        if body == before and not is_old:
            return None
        values = {"body": _dumped(body)}
        if shown and not kept and row["folded_text"]:
            values["folded_text"] = MARK
        return Change(values, shown or self._first(before), is_old)

    def _call(self, call: Row) -> Row:
        """It keeps its id and its name, and so its result's place."""
        arguments = parsed(call["arguments"])
        values = [*arguments.values()] if isinstance(arguments, dict) else arguments
        if self._phrase.holds(_dumped(values)):
            return call | {"arguments": '{"left_out": "forgotten"}'}
        return call

    def _blanked(self, value: Any, *, whole: bool = False) -> Any:
        """One of a list, such as a proposal with its title and its detail, goes as one."""
        if isinstance(value, dict):
            return {
                key: each if key in _STRUCTURE else self._blanked(each, whole=whole)
                for key, each in value.items()
            }
        if isinstance(value, list):
            return [self._blanked(each, whole=whole or bool(self._first(each))) for each in value]
        is_blanked = any(words_in(value)) if whole else self._first(value)
        return MARK if is_blanked else value


def _made_only_a_note(receipt: Row) -> bool:
    """Forgetting removes what it made. A file, a draft or an event is still there to take back."""
    if reversal := receipt.get("reversal"):
        return reversal["kind"] in ("memory", "reminder", "job")
    return not receipt.get("files")


def _dumped(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
