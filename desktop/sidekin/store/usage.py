"""Tokens spent, added up by day, model and what they were for."""

from dataclasses import dataclass
from datetime import date

from sidekin.core.usage import Usage
from sidekin.store.database import Database


@dataclass(frozen=True)
class Purpose:
    id: str
    title: str


CHAT = Purpose("", "Chat and tasks")
"""Every other purpose is background work."""


@dataclass(frozen=True)
class Spent:
    day: date
    profile: str
    is_remote: bool
    purpose: Purpose
    usage: Usage
    calls: int = 1


class UsageLog:
    def __init__(self, database: Database) -> None:
        self._run = database.run

    def add(self, spent: Spent) -> None:
        usage = spent.usage
        self._run(
            "INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET"
            " title = excluded.title, input = input + excluded.input,"
            " output = output + excluded.output, cached = cached + excluded.cached,"
            " estimated = max(estimated, excluded.estimated), calls = calls + excluded.calls",
            *(spent.day.isoformat(), spent.profile, spent.is_remote),
            *(spent.purpose.id, spent.purpose.title),
            *(usage.input_tokens, usage.output_tokens, usage.cached_tokens, usage.estimated),
            spent.calls,
        )

    def between(self, first: date, last: date) -> list[Spent]:
        rows = self._run(
            "SELECT day, profile, remote, purpose, title, calls, estimated, input, output, cached"
            " FROM usage WHERE day BETWEEN ? AND ? ORDER BY day",
            *(first.isoformat(), last.isoformat()),
        )
        return [
            Spent(
                *(date.fromisoformat(day), profile, remote == 1, Purpose(purpose, title)),
                usage=Usage(*tokens, estimated=estimated == 1),  # type: ignore[misc]
                calls=calls,
            )
            for day, profile, remote, purpose, title, calls, estimated, *tokens in rows
        ]

    def background_tokens(self, day: date, *, remote: bool) -> int:
        total = self._run(
            "SELECT total(input + output) FROM usage WHERE day = ? AND remote = ?"
            " AND purpose != ''",
            *(day.isoformat(), remote),
        )
        return int(total.fetchone()[0])
