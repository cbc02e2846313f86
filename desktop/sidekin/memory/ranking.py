"""Putting candidates in order. docs/recall.md explains each signal, and how it was weighed."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import lru_cache
from operator import mul

from sidekin.memory.candidates import LATE_DAYS, Candidate
from sidekin.memory.periods import Period, relative_periods
from sidekin.memory.query import Query, is_latin

WEIGHTS = {
    "words": 0.4,
    "words_nearby": 2.5,
    "words_that_day": 0.7,
    "words_asked": 0.9,
    "meaning": 4.8,
    "meaning_nearby": 2.2,
    "meaning_that_day": 3.0,
    "meaning_asked": 1.5,
    "speaker": 2.4,
    "date": 2.8,
    "date_told": 0.9,
    "tells_when": 1.7,
    "has_time": 0.3,
    "has_name": 0.3,
    "about_self": 0.3,
    "length": 0.2,
    "asks": -0.5,
    "manual": -2.0,
}
NEARBY = {-1: 0.8, -2: 0.6, 1: 0.6, 2: 0.5}
"""How much of a neighbouring turn's match counts, by its place."""
SITTING_GAP = timedelta(minutes=30)
LEAST_COSINE = 0.3
"""For a result that shares no word with the query."""
TYPICAL_LENGTH = 40
"""In words. Longer passages gain nothing more."""

_TIME_WORD = re.compile(
    r" (?:yesterdai|todai|tonight|tomorrow|ago|last|next|recent|sinc|weekend|week|month|year"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)dai) "
)
_NAME = re.compile(r' (?<=[a-z] )(?:[A-Z][a-z]|["“])')
_ENDS_ASKING = re.compile(r"[?？]\s*(?:[(\[][^\n]{0,200})?\Z")
_OF_THE_AGENT = re.compile(r"\b(?:did you|you (?:said|told|suggested|recommended|wrote|gave))\b")
_OF_THE_USER = re.compile(r"\b(?:i|my)\b")


@dataclass
class Match:
    """How one candidate meets the query by itself."""

    candidate: Candidate
    terms: list[str]
    words: float
    meaning: float
    cosine: float | None
    neighbours: dict[int, "Match"] = field(default_factory=dict)


def match(query: Query, candidates: list[Candidate], cosines: dict[int, float]) -> list[Match]:
    length, total = math.hypot(*query.weights.values()) or 1, sum(query.weights.values()) or 1
    matches, wanted = [], [(term, f" {term} ") for term in query.weights]
    for each in candidates:
        terms = [term for term, spaced in wanted if spaced in each.terms]
        weight = sum(query.weights[term] for term in terms)
        text, cosine = each.passage.text, cosines.get(each.row)
        if cosine is not None and not text.isascii() and not is_latin(text):
            cosine = None
        # With no vector, or one that the model could not read, the words suggest what it would be.
        meaning = 0.2 + 0.45 * weight / total if cosine is None else cosine
        matches.append(Match(each, terms, weight / length, meaning, cosine))
    _join_neighbours({each.candidate.place: each for each in matches if each.candidate.is_turn})
    return matches


def rank(query: Query, matches: list[Match]) -> list[Candidate]:
    """Best first, and of equals the newer. What has nothing to do with the query is left out."""
    scored = [
        (sum(map(mul, map(WEIGHTS.get, signals), signals.values())), each.candidate)
        for each, signals in signals_of(query, matches)
    ]
    scored.sort(key=lambda pair: (round(pair[0], 6), str(pair[1].passage.when or "")), reverse=True)
    return [candidate for _, candidate in scored]


def signals_of(query: Query, matches: list[Match]) -> list[tuple[Match, dict[str, float]]]:
    days: dict[object, list[Match]] = defaultdict(list)
    for each in matches:
        days[_day(each)].append(each)
    length, text = math.hypot(*query.weights.values()) or 1, query.text.lower()
    unwanted = "said" if _OF_THE_AGENT.search(text) else "reply" * bool(_OF_THE_USER.search(text))
    found = []
    for day in days.values():
        day_terms = {term for each in day for term in each.terms}
        of_the_day = {
            "words_that_day": sum(query.weights[term] for term in day_terms) / length,
            "meaning_that_day": max(each.meaning for each in day),
        }
        for each in day:
            signals = of_the_day | _of_context(query, each, length) | _of_dates(query, each)
            if _is_a_result(query, each, signals):
                found.append((each, signals | _of_itself(query, each, unwanted)))
    return found


def _is_a_result(query: Query, each: Match, signals: dict[str, float]) -> bool:
    """The turns around a match may answer a question, but are not wanted for a word looked up."""
    cosine = each.cosine or 0
    if (
        each.terms
        or signals["words_asked"]
        or signals.get("date", 0) >= 1
        or cosine >= LEAST_COSINE
    ):
        return True
    has_support = signals["words_that_day"] > 0 or signals["meaning_that_day"] >= LEAST_COSINE
    return query.is_question and has_support and each.candidate.is_turn


def _of_context(query: Query, each: Match, length: float) -> dict[str, float]:
    shares = dict.fromkeys(each.terms, 1.0)
    for step, neighbour in each.neighbours.items():
        for term in neighbour.terms:
            shares[term] = max(shares.get(term, 0), NEARBY[step])
    before = each.neighbours.get(-1)
    asked = before if before and "?" in before.candidate.passage.text else None
    return {
        "words": each.words,
        "words_nearby": sum(query.weights[term] * shares[term] for term in shares) / length,
        "words_asked": asked.words if asked else 0,
        "meaning": each.meaning,
        "meaning_nearby": max((n.meaning for n in each.neighbours.values()), default=each.meaning),
        "meaning_asked": max(asked.meaning - each.meaning, 0) if asked else 0,
    }


def _of_itself(query: Query, each: Match, unwanted: str) -> dict[str, float]:
    candidate, terms = each.candidate, each.candidate.terms
    if not query.names:
        speaker = -0.5 * (candidate.passage.kind == unwanted)
    elif candidate.is_turn:
        speaker = candidate.speaker in query.names
    else:
        speaker = any(name in candidate.passage.text.casefold() for name in query.names)
    has_time = bool(_TIME_WORD.search(terms))
    signals = {
        "speaker": speaker,
        "tells_when": query.asks_when and has_time,
        "has_time": has_time,
        "has_name": bool(_NAME.search(candidate.passage.text, 0, 1000)),
    }
    if not candidate.is_turn:  # A note is as good as a full turn in which someone tells their news.
        return signals | {"about_self": 1, "manual": candidate.passage.kind == "manual"}
    own = terms.count(" i ") + terms.count(" my ") + terms.count(" we ") + terms.count(" our ")
    others = terms.count(" you ") + terms.count(" your ")
    return signals | {
        "length": math.log(min(terms.count(" ") / TYPICAL_LENGTH, 1)),
        "asks": bool(_ENDS_ASKING.search(candidate.passage.text[-250:])),
        "about_self": (own - others) / (own + others + 1),
    }


def _of_dates(query: Query, each: Match) -> dict[str, float]:
    passage = each.candidate.passage
    if not query.periods:
        return {}
    if query.date_terms and all(map(each.candidate.has, query.date_terms)):
        return {"date": min(len(query.date_terms), 2), "date_told": 1}
    if not passage.when:
        return {}
    day = passage.when.date()
    nearness = max(_nearness(day, period) for period in query.periods)
    told = relative_periods(passage.text[:2000], day) if nearness > 0.05 else []
    is_told = any(not one.days_from(other) for one in told for other in query.periods)
    return {"date": nearness, "date_told": is_told}


@lru_cache(maxsize=512)
def _nearness(day: date, period: Period) -> float:
    return math.exp(-period.days_from(Period(day, day)) / (LATE_DAYS if day > period.last else 2))


def _day(each: Match) -> object:
    """Turns of one day share their subject. Any other passage stands alone."""
    when = each.candidate.passage.when
    return when.date() if when and each.candidate.is_turn else each.candidate.row


def _join_neighbours(turns: dict[int, Match]) -> None:
    for place, each in turns.items():
        for step in (1, 2):
            if later := turns.get(place + step):
                first, second = each.candidate.passage.when, later.candidate.passage.when
                if first and second and abs(second - first) <= SITTING_GAP:
                    each.neighbours[step], later.neighbours[-step] = later, each
