"""Text as the terms that the index matches: stems, or letter pairs in scripts with no spaces."""

import re
import sqlite3
import threading
import unicodedata
from functools import cache, lru_cache

LONGEST_WORD = 60

_IDEOGRAPHS = "\u3005\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003ffff"
# Thai, Lao, Burmese, Khmer and kana. Korean has spaces, but joins its particles to its words.
_UNSPACED = f"\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3041-\u30fa\u30fc{_IDEOGRAPHS}"
# Python does not count the vowel signs of Indic scripts as letters.
_WORD = re.compile(f"([{_UNSPACED}]+)|((?:[^\\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+)")
_IDEOGRAPH = re.compile(f"[{_IDEOGRAPHS}]")
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u0652\u00ad\u200b-\u200d]")
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"})
_CONTRACTION = re.compile(r"\b(?:can't|won't)|(?<=[a-z])(?:n't|'(?:s|m|d|re|ve|ll))\b")
_FILLER = """
a about after again all also am an and any anything are as at be because been before being both but
by can could did do does doing done during each ever for from had has have having he her here hers
herself him himself his how i if in into is it its itself just me might mine more most much must my
myself no nor not of off oh ok okay on or other our ours out over please really shall she should so
some something such than that the their theirs them themselves then there these they this those to
too up us very was we were what whats when where which while who whom whose why will with would yeah
yes you your yours yourself
"""
FILLER = frozenset(_FILLER.split())
# The stemmer knows only regular endings.
_IRREGULAR = """
ate:eat eaten:eat became:become began:begin begun:begin bought:buy broke:break broken:break
brought:bring built:build came:come caught:catch children:child chose:choose chosen:choose drew:draw
drawn:draw drank:drink drove:drive driven:drive fed:feed feet:foot fell:fall felt:feel flew:fly
flown:fly forgot:forget forgotten:forget fought:fight found:find gave:give given:give goes:go
gone:go went:go got:get gotten:get grew:grow grown:grow heard:hear held:hold kept:keep knew:know
known:know learnt:learn led:lead lent:lend lost:lose made:make meant:mean men:man met:meet paid:pay
ran:run rode:ride ridden:ride said:say sang:sing sung:sing sat:sit saw:see seen:see sent:send
shot:shoot slept:sleep sold:sell spent:spend spoke:speak spoken:speak stole:steal stolen:steal
swam:swim taught:teach teeth:tooth thought:think threw:throw told:tell took:take taken:take
woke:wake women:woman won:win wore:wear worn:wear wrote:write written:write favourite:favorite
colour:color
"""
_BASE_FORMS = dict(pair.split(":") for pair in _IRREGULAR.split())
_STEM = "SELECT token FROM stems WHERE input = ?"
_stemming = threading.Lock()


def words_of(text: str) -> list[str]:
    """In lower case and without accents."""
    text = text.casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)
        text = unicodedata.normalize("NFC", _ACCENT.sub("", text))
    words = []
    for run, word in _WORD.findall(_CONTRACTION.sub("", text)):
        if word:
            words.append(word[:LONGEST_WORD])
        else:
            words += [run[start : start + 2] for start in range(len(run) - 1)]
            words += _IDEOGRAPH.findall(run) if len(run) > 1 else [run]
    return words


def terms_of(text: str) -> list[str]:
    return [stem(word) for word in words_of(text)]


def telling_words(text: str) -> list[str]:
    """Each once, without those that nearly every sentence has."""
    return [word for word in dict.fromkeys(words_of(text)) if word not in FILLER]


def telling_terms(text: str) -> set[str]:
    return set(map(stem, telling_words(text)))


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    word = _BASE_FORMS.get(word, word)
    if not (word.isascii() and word.isalpha()) or len(word) > 20:
        return word
    with _stemming:
        found = str(_stemmer().execute(_STEM, (word,)).fetchone()[0])
    return word if found in FILLER and word not in FILLER else found  # "Ines" is not "in".


@cache
def _stemmer() -> sqlite3.Connection:
    """SQLite's own Porter stemmer, which only this kind of table lets a program call."""
    connection = sqlite3.connect(":memory:", check_same_thread=False)
    connection.execute("CREATE VIRTUAL TABLE stems USING fts3tokenize(porter)")
    return connection
