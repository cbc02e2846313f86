"""Which writing system a text is in, since that decides its direction, language and fonts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Script:
    letters: str
    """The inside of a regular expression's character class."""
    language: str
    """The likeliest one, or empty if the entry covers several."""
    fonts: tuple[str, ...]
    """Sans-serif families, best first. The first comes with Windows and Office."""
    is_east_asian: bool = False
    is_right_to_left: bool = False


_HAN = "\u2e80-\u303f\u3100-\u312f\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_JAPANESE_FONTS = ("Yu Gothic", "Hiragino Sans", "Noto Sans CJK JP")
_KOREAN_FONTS = ("Malgun Gothic", "Apple SD Gothic Neo", "Noto Sans CJK KR")
JAPANESE = Script("\u3040-\u30ff", "ja", _JAPANESE_FONTS, is_east_asian=True)
KOREAN = Script("\u1100-\u11ff\u3130-\u318f\uac00-\ud7af", "ko", _KOREAN_FONTS, is_east_asian=True)
CHINESE = Script(
    _HAN, "zh", ("Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC"), is_east_asian=True
)
ARABIC = Script(
    "\u0600-\u065f\u066a-\u06ef\u06fa-\u08ff\ufb50-\ufdff\ufe70-\ufefc",
    "ar",
    ("Arial", "Geeza Pro", "Noto Sans Arabic"),
    is_right_to_left=True,
)
HEBREW = Script(
    "\u0590-\u05ff\ufb1d-\ufb4f", "he", ("Arial", "Noto Sans Hebrew"), is_right_to_left=True
)
DEVANAGARI = Script(
    "\u0900-\u097f", "hi", ("Nirmala UI", "Kohinoor Devanagari", "Noto Sans Devanagari")
)
OTHER_INDIC = Script("\u0980-\u0dff", "", ("Nirmala UI", "Noto Sans Bengali", "Noto Sans Tamil"))
THAI = Script("\u0e00-\u0eff", "th", ("Leelawadee UI", "Thonburi", "Noto Sans Thai"))
# Japanese and Korean come before Chinese, whose characters they also use.
SCRIPTS = (JAPANESE, KOREAN, CHINESE, ARABIC, HEBREW, DEVANAGARI, OTHER_INDIC, THAI)

_RIGHT_TO_LEFT = re.compile(f"[{ARABIC.letters}{HEBREW.letters}]")
_COMPLEX = [script for script in SCRIPTS if not script.is_east_asian]
# Spaces and punctuation go with the words before them.
_COMPLEX_RUN = re.compile(
    "|".join(
        f"([{script.letters}][{script.letters} !-#'-),./:;?\u200c\u200d]*)" for script in _COMPLEX
    )
)
_ENGLISH = re.compile(r"\b(the|and|with|that)\b")


def scripts_in(text: str) -> list[Script]:
    return [] if text.isascii() else [s for s in SCRIPTS if re.search(f"[{s.letters}]", text)]


def is_right_to_left(text: str) -> bool:
    """By most of its letters, because a Hebrew or Arabic line may well open with a Latin name."""
    if text.isascii() or not (count := len(_RIGHT_TO_LEFT.findall(text))):
        return False
    return 2 * count >= sum(map(str.isalpha, text))


def language_of(text: str) -> str:
    """A language code, or empty if the text does not make it plain."""
    sample = text[:20_000]
    letters = sum(map(str.isalpha, sample))
    for script in scripts_in(sample):
        if 4 * len(re.findall(f"[{script.letters}]", sample)) > letters:
            return script.language
    return "en" if 200 * len(_ENGLISH.findall(sample)) > letters else ""


def complex_runs(text: str) -> Iterator[tuple[str, Script | None]]:
    """The text in pieces, each with its script if Office treats that as a complex one."""
    end = 0
    for found in () if text.isascii() else _COMPLEX_RUN.finditer(text):
        if found.start() > end:
            yield text[end : found.start()], None
        yield found[0], _COMPLEX[(found.lastindex or 1) - 1]
        end = found.end()
    if end < len(text):
        yield text[end:], None
