"""The passages' vectors: made, stored, and compared with a query. Only the worker imports it."""

import math
import sqlite3
from collections.abc import Collection, Sequence
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from sidekin.memory.passage import Kind, Passage
from sidekin.memory.tables import COLUMNS, as_passage, transaction
from sidekin.models.embeddings.encoder import Encoder, Vectors

PIECE_WORDS = 100
MOST_PIECES = 16
SCALE = 400
"""Vectors are kept a byte to a number. No number of a unit vector comes near 127 / 400."""
SHORTLIST = 1500
"""Beyond so many vectors, only those whose signs agree best with the query's are compared."""
_KINDS: tuple[Kind, ...] = get_args(Kind)


def waiting(index: sqlite3.Connection, most: int) -> dict[int, Passage]:
    """The passages that have no vectors yet, by row: notes before chats, and newest first."""
    rows = index.execute(
        f"SELECT row, {COLUMNS} FROM unembedded JOIN passages USING (row) "
        "ORDER BY is_urgent DESC, unembedded.row DESC LIMIT ?",
        (most,),
    )
    return {row[0]: as_passage(row[1:]) for row in rows}


def embed(index: sqlite3.Connection, encoder: Encoder, passages: dict[int, Passage]) -> None:
    pieces = [pieces_of(passage) for passage in passages.values()]
    vectors = encoder.encode([piece for each in pieces for piece in each])
    small = np.rint(vectors * SCALE).clip(-127, 127).astype(np.int8)
    ends = np.cumsum([len(each) for each in pieces])
    with transaction(index):
        for (row, passage), own in zip(passages.items(), np.split(small, ends), strict=False):
            # Meanwhile it may have been forgotten, or embedded by another worker.
            if index.execute("DELETE FROM unembedded WHERE row = ?", (row,)).rowcount:
                values = (row, passage.kind, own.tobytes())
                index.execute("INSERT INTO vectors VALUES (NULL, ?, ?, ?)", values)


def pieces_of(passage: Passage) -> list[str]:
    """A passage is as near to a query as its nearest piece."""
    words = passage.text.split(maxsplit=PIECE_WORDS * MOST_PIECES)[: PIECE_WORDS * MOST_PIECES]
    size = math.ceil(len(words) / math.ceil(len(words) / PIECE_WORDS))
    heading = "" if passage.when or not passage.label else f"{passage.label}: "
    pieces = [heading + " ".join(words[at : at + size]) for at in range(0, len(words), size)]
    return [*pieces, passage.replaces] if passage.replaces else pieces


class Matrix:
    """The stored vectors in memory, as they were since the last removal from the index."""

    def __init__(self, width: int, removals: int | None = None) -> None:
        self._width, self.removals = width, removals
        self._serial = 0
        self._numbers, self._rows, self._kinds = bytearray(), bytearray(), bytearray()
        self._signs = _signs(np.zeros((0, width)))

    def caught_up(self, index: sqlite3.Connection) -> "Matrix":
        with transaction(index, "DEFERRED"):
            (removals,) = index.execute("SELECT removals FROM totals").fetchone()
            matrix = self if removals == self.removals else Matrix(self._width, removals)
            matrix._read_new(index)
        return matrix

    def nearest(
        self, query: Vectors, kinds: Collection[Kind], most: int, among: Sequence[int] | None
    ) -> list[int]:
        """Their rows, nearest first."""
        rows = np.frombuffer(self._rows, "<i8")
        is_wanted = np.frombuffer(self._kinds.translate(_flags(kinds)), np.bool_)
        places = np.flatnonzero(is_wanted if among is None else is_wanted & np.isin(rows, among))
        if len(places) > SHORTLIST:
            unlike = np.bitwise_count(self._signs ^ _signs(query[None])).sum(0, np.uint16)
            places = places[np.argpartition(unlike[places], SHORTLIST)[:SHORTLIST]]
        best = places[np.argsort(-self._cosines(query, places))[:most]]
        return [*dict.fromkeys(rows[best].tolist())]

    def compare(self, query: Vectors, wanted: Sequence[int]) -> dict[int, float]:
        """The cosine for each of those rows that has vectors."""
        rows = np.frombuffer(self._rows, "<i8")
        places = np.flatnonzero(np.isin(rows, wanted))
        cosines = self._cosines(query, places)
        order = np.argsort(cosines)  # Of a row's pieces, the nearest comes last and is kept.
        return dict(zip(rows[places[order]].tolist(), cosines[order].tolist(), strict=True))

    def _read_new(self, index: sqlite3.Connection) -> None:
        query = "SELECT serial, row, kind, pieces FROM vectors WHERE serial > ? ORDER BY serial"
        for serial, row, kind, pieces in index.execute(query, (self._serial,)):
            count, self._serial = len(pieces) // self._width, serial
            self._numbers += pieces
            self._rows += row.to_bytes(8, "little") * count
            self._kinds += bytes([_KINDS.index(kind)]) * count
        if len(new := self._table()[self._signs.shape[1] :]):
            self._signs = np.concatenate([self._signs, _signs(new)], axis=1)

    def _cosines(self, query: Vectors, places: NDArray[np.intp]) -> Vectors:
        return np.asarray(self._table()[places].astype(np.float32) @ query / SCALE, np.float32)

    def _table(self) -> NDArray[np.int8]:
        return np.frombuffer(self._numbers, np.int8).reshape(-1, self._width)


def _signs(vectors: NDArray[Any]) -> NDArray[np.uint64]:
    """A bit for each number, and a column for each vector."""
    return np.ascontiguousarray(np.packbits(vectors > 0, axis=1).view(np.uint64).T)


def _flags(kinds: Collection[Kind]) -> bytes:
    return bytes(kind in kinds for kind in _KINDS).ljust(256, b"\0")
