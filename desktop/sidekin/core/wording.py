"""Small ways of putting a name, a size or a count to a person or a model."""

import re
import unicodedata

_JOINERS = "\u200c\u200d"  # Part of ordinary Persian and Indic spelling, and of emoji.
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def one_line(text: str) -> str:
    return " ".join(text.split())


def shorten(text: str, most: int = 60) -> str:
    text = one_line(text)
    return text if len(text) <= most else f"{text[: most - 1]}…"


def sentence(text: str) -> str:
    """With a full stop, unless it has an ending of its own."""
    return text if text.endswith(tuple(".?!…。？！")) else f"{text}."


def visible(text: str) -> str:
    """One line, with whatever could hide or forge text on a card written as an escape."""
    if text.isprintable():
        return text
    return "".join(
        letter
        if letter.isprintable() or letter in "\t" + _JOINERS or unicodedata.category(letter) == "Zs"
        else ascii(letter)[1:-1]
        for letter in text
    )


def size_in_words(size: float) -> str:
    for unit in ("B", "KB", "MB", "GB"):
        if size < 1024 or unit == "GB":
            break
        size /= 1024
    return f"{round(size, 1 if size < 10 else 0):g} {unit}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def slug(text: str, longest: int = 60) -> str:
    """Lower-case words of any script, joined by hyphens: safe as a folder's name, or empty."""
    text = re.sub(r"['’]", "", unicodedata.normalize("NFKC", text).lower())
    # Marks are kept, because they are the vowels of many scripts.
    kept = "".join(each if unicodedata.category(each)[0] in "LNM" else " " for each in text)
    words = [word for word in kept.split() if any(map(str.isalnum, word))]
    name = "-".join(words)[:longest].encode()[:240].decode(errors="ignore").rstrip("-")
    return f"{name}-1" if _WINDOWS_DEVICE.fullmatch(name) else name


def stems(text: str) -> set[str]:
    """Enough of each word that "reimbursed" and "reimbursement" are one. It splits camelCase."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())
    return {word.removesuffix("s")[:6] for word in words}
