"""Finds the words for a time inside a sentence."""

import re
from datetime import UTC, datetime

from sidekin.arithmetic.spans import UNIT
from sidekin.schedule.when.parts import UnreadableTimeError
from sidekin.schedule.when.reading import read_parts
from sidekin.schedule.when.spelling import CRON, ISO, LONGEST_PHRASE, plain_words

LONGEST_SENTENCE = 2000
MOST_WORDS = 16

# Any moment will do for finding out whether words can be read.
_SOME_MOMENT = datetime(2000, 1, 3, 12, tzinfo=UTC)
_WORD = re.compile(r"[^\s\"“”()]+")
_NOT_AT_AN_EDGE = re.compile(
    r"(?:please|pls|and|of|about|exactly|roughly|approximately)\W*|[^\w*]+"
)
# By themselves these are seldom times: "the first prize", "sat in the sun".
_NO_TIME = re.compile(r"(?:the )?(?:\d+(?:st|nd|rd|th)(?: day| thing)?|last day|sun|sat|wed)")
# These give way to any other: "run for 20 minutes at 5", "send the daily report tomorrow".
_WEAK = re.compile(
    rf"(?:the |an? |[\d.]+ ?)?(?:{UNIT})(?: (?:and )?\d+ ?(?:{UNIT}))*"
    r"|(?:the )?(?:morning|afternoon|evening|night|weekend|\w+ly|\d+/\d+)|now"
)
_NOTHING = (False, 0)


def find_when(sentence: str) -> str | None:
    """The longest run of its words that is a time, even one that `resolve_when` would refuse.

    So "every other Monday at 9" is found whole, and never passed off as "Monday at 9".
    """
    words = [*_WORD.finditer(sentence[:LONGEST_SENTENCE])]
    best, best_rank = None, _NOTHING
    for start, first in enumerate(words):
        for count, last in enumerate(words[start : start + MOST_WORDS], start=1):
            if any(_NOT_AT_AN_EDGE.fullmatch(word[0].lower()) for word in (first, last)):
                continue
            run = sentence[first.start() : last.end()].rstrip(".,;:!?")
            if (rank := _rank(run, count, is_first=start == 0)) > best_rank:
                best, best_rank = run, rank
    return best


def _rank(run: str, count: int, is_first: bool) -> tuple[bool, int]:
    """Whether it is surely a time, and its length."""
    if len(run) > LONGEST_PHRASE:
        return _NOTHING
    text = plain_words(run)
    if CRON.fullmatch(text) or ISO.fullmatch(text):
        return True, count
    try:
        parts = read_parts(text, _SOME_MOMENT)
    except UnreadableTimeError:
        return _NOTHING
    # In "run 20 minutes tomorrow" the minutes say for how long, and not when.
    names_a_time = parts.clocks or parts.periods or parts.days or parts.weekdays or parts.repeats
    if parts.span and names_a_time and not re.search(r"\bin [\da]|from now|later", text):
        return _NOTHING
    # "Call room 5 tomorrow" is not at five, though "8 every evening" by itself is at eight.
    if _NO_TIME.fullmatch(text) or (parts.has_loose_number and (count == 1 or not is_first)):
        return _NOTHING
    return not _WEAK.fullmatch(text), count
