"""Which memories are worth putting before the model unasked. A wrong one misleads it."""

import re

from sidekin.core.wording import one_line
from sidekin.memory.candidates import Candidate
from sidekin.memory.query import Query, shortened
from sidekin.memory.ranking import Match
from sidekin.memory.words import FILLER, telling_terms, words_of

WORDS_WORTH = 0.2
"""What sharing every word adds to the cosine."""
LEAST_IF_PERSONAL = 0.39
LEAST_OTHERWISE = 0.7
"""A question about the world is not helped by a memory on the same subject."""
MORE_FOR_A_TURN = 0.03
MOST_BEHIND_THE_BEST = 0.15
CROWD = 15
LEAD_OVER_THE_CROWD = 0.12
"""Among thousands of memories some are always near, so one must stand out from the nearest."""

_SMALL_TALK = telling_terms(
    "hi hello hey thanks thank cheers good great nice fine cool morning afternoon evening night bye"
    " goodbye sure sorry well go continue right wrong see understand"
)
_LIGHT = _SMALL_TALK | telling_terms(
    "called name like love want need know remember tell say show give get make take help let"
    " suggest recommend usually still new"
)
_FIRST_PERSON = (
    r"\b(?:i|my|mine|we|our|ich|mein\w*|je|mon|ma|mes|yo|mis?|eu|meu|minha|io|mi[oa]|ik|mijn"
    r"|я|мо[йяиёе]|меня|내|제)\b|[我私僕]|ฉัน|ผม"
)
_PERSONAL = re.compile(rf"{_FIRST_PERSON}|\b(?:for|about|of|make|suits?) (?:me|us)\b")
_SENTENCE = re.compile(r"[^.!?\n。！？]+[.!?。！？]*")
_PREAMBLE = re.compile(
    r"\W*(?:(?:by the way|btw|fyi|please|(?:remember|note)(?: that)?|also|and|but|so"
    r"|oh|well|actually|yes|no|ok|okay|thanks|hi|hello|hey)\b\W*)*"
)
_NOT_TELLING = re.compile(
    r"(?:wh(?:at|en|ere|ich|o|y)s?|how|can|could|would|will|should|shall|do|does|did|is|are|am|was"
    r"|were|have|has|that|this|it|you|your|if|let|don't)\b"
    r"|(?:i|we)(?:'d| would| just|'m| am| was)* (?:need|want|wonder|ask|look(?:ing)? for|mean|see\b"
    r"|(?:don't|do not) (?:understand|know|get))|(?:i|we)(?:'d| would) like"
    r"|.*[?？吗呢か]\W*\Z"
)
# A subject and its verb come first. A command starts with its verb, and then has an object.
_TELLING = re.compile(
    rf"(?:(?:last|next|this|every|on|in|at|since) \w+,? |\w+(?:ly|day),? )?(?:{_FIRST_PERSON})"
    r"|(?:(?:the|a|an) )?\S+ (?:(?!(?:me|my|an?|the|this|that|it|what|if|how|why)\b)\S+ ){0,3}"
    r"(?:is|are|was|were|has|have|will|likes|loves|hates|lives|works)\b"
)


def could_recall(text: str) -> bool:
    return bool(telling_terms(shortened(text)) - _SMALL_TALK)


def strongly_relevant(query: Query, matches: list[Match]) -> list[Candidate]:
    """Best first."""
    text = _plain(query.text)
    is_personal = bool(_PERSONAL.search(text) or statements_in(text))
    least = LEAST_IF_PERSONAL if is_personal else LEAST_OTHERWISE
    is_english = _is_english(text)
    scored = []
    for each in (each for each in matches if _may_be_recalled(query, each)):
        share = _share_of_words(query, each)
        if is_english and each.cosine is not None:
            strength = each.cosine + WORDS_WORTH * share
        else:
            is_enough = share >= 0.5 if is_personal else share > 0.7 and len(each.terms) > 1
            strength = LEAST_OTHERWISE + WORDS_WORTH * share if is_enough else 0
        scored.append((strength - MORE_FOR_A_TURN * each.candidate.is_turn, each.candidate))
    scored.sort(key=lambda pair: (pair[0], str(pair[1].passage.when or "")), reverse=True)
    if len(scored) > CROWD:
        least = max(least, min(scored[CROWD][0] + LEAD_OVER_THE_CROWD, LEAST_OTHERWISE))
    least = max(least, scored[0][0] - MOST_BEHIND_THE_BEST) if scored else least
    return [candidate for strength, candidate in scored if strength >= least]


def statements_in(turn: str) -> list[str]:
    """The sentences that tell something, as against asking or ordering."""
    sentences = (_PREAMBLE.sub("", each, 1) for each in _SENTENCE.findall(_plain(turn[:2000])))
    return [each for each in sentences if _TELLING.match(each) and not _NOT_TELLING.match(each)]


def only_asks(turn: str) -> bool:
    """It can tell this of English alone."""
    return _is_english(_plain(turn)) and not statements_in(turn)


def _may_be_recalled(query: Query, each: Match) -> bool:
    text = each.candidate.passage.text
    if each.candidate.passage.kind != "said":
        return True
    statements = statements_in(text)
    if not statements or _plain(one_line(shortened(text))) == _plain(one_line(query.text)):
        return False
    # It must be what the turn told that matches, and not what it went on to ask.
    told = telling_terms(" ".join(statements))
    return told == telling_terms(text[:2000]) or bool(told.intersection(each.terms) - _LIGHT)


def _share_of_words(query: Query, each: Match) -> float:
    wanted = query.weights.keys() - _LIGHT or query.weights.keys() & {"name"}
    return len(wanted & set(each.terms)) / len(wanted) if wanted else 0


def _is_english(text: str) -> bool:
    """To the model, any two sentences in another language look alike."""
    words = words_of(text)
    return sum(word in FILLER for word in words) >= len(words) / 4


def _plain(text: str) -> str:
    return text.casefold().replace("’", "'")
