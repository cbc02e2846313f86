"""Telling when an older passage says what a later entry has made untrue."""

import sqlite3
from functools import lru_cache

from sidekin.home.memories import BETWEEN_FACTS
from sidekin.memory.candidates import Candidate, load
from sidekin.memory.words import telling_terms

MOST_REPLACEMENTS = 2000
"""Only the newest are considered."""
_ABOUT_THE_USER = {"user"}  # Consolidation writes "The user lives in", where they said "I live in".


def successors(index: sqlite3.Connection, candidates: list[Candidate]) -> dict[int, Candidate]:
    """For the row of each candidate that is out of date, the entry that replaced what it says."""
    replacements = index.execute(
        "SELECT row, replaces FROM passages WHERE replaces != '' ORDER BY at DESC LIMIT ?",
        (MOST_REPLACEMENTS,),
    ).fetchall()
    said = [(each, set(each.terms.split())) for each in candidates] if replacements else []
    anywhere = set[str]().union(*(terms for _, terms in said))
    found: dict[int, Candidate] = {}
    facts = ((row, fact) for row, text in replacements for fact in text.split(BETWEEN_FACTS))
    for row, fact in facts:
        old = _terms(fact)
        if _mostly(old, anywhere) and (alike := [c for c, terms in said if _mostly(old, terms)]):
            for entry in load(index, [row]):
                found = {
                    each.row: entry for each in alike if _is_outdated(each, entry, old)
                } | found
    return found


def with_successors_first(ranked: list[Candidate], later: dict[int, Candidate]) -> list[Candidate]:
    ordered: dict[int, Candidate] = {}
    for each in ranked:
        chain = [each]
        while (successor := later.get(chain[0].row)) and successor not in chain:
            chain.insert(0, successor)
        ordered |= {link.row: link for link in chain}
    return [*ordered.values()]


def _is_outdated(each: Candidate, entry: Candidate, old_terms: frozenset[str]) -> bool:
    passage, new = each.passage, entry.passage
    if each.row == entry.row or (passage.when and new.when and passage.when > new.when):
        return False
    new_terms, says = _terms(new.text), telling_terms(passage.text)
    # It has what is no longer so ("Leeds"), and does not already tell the news ("York").
    untrue, news = old_terms - new_terms, new_terms - old_terms
    has_untrue = len(untrue & says) > len(untrue) / 2 if untrue else passage.text != new.text
    return _mostly(old_terms, says) and has_untrue and not (news and news <= says)


def _mostly(wanted: frozenset[str], present: set[str]) -> bool:
    return bool(wanted) and 3 * len(wanted & present) >= 2 * len(wanted)


@lru_cache(maxsize=MOST_REPLACEMENTS)
def _terms(text: str) -> frozenset[str]:
    return frozenset(telling_terms(text) - _ABOUT_THE_USER)
