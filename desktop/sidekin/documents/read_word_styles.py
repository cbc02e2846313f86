"""What Word puts before a paragraph: its rank as a heading, and its bullet or number.

The numbers are not stored. They are counted here, since people ask about "clause 4.2".
"""

import re
from collections.abc import Iterator

from sidekin.documents.office_package import Element, Package

WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
UNTICKED, TICKED = "☐", "☑"
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN_TENS = ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")


def setting(element: Element | None, *path: str) -> str:
    found = None if element is None else element.find("/".join(WORD + step for step in path))
    return "" if found is None else str(found.get(f"{WORD}val", ""))


class Styles:
    def __init__(self, package: Package) -> None:
        parts = package.roots(package.main, "styles", "numbering")
        self._styles = _index(parts, "style", "styleId")
        self._lists = _index(parts, "num", "numId")
        self._designs = _index(parts, "abstractNum", "abstractNumId")
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def lead(self, paragraph: Element) -> str:
        """Call it once for each paragraph, in order."""
        sources = [paragraph, *self._ancestry(setting(paragraph, "pPr", "pStyle"))]

        def inherited(*path: str) -> str:
            return next(filter(None, (setting(source, *path) for source in sources)), "")

        level = min(int(inherited("pPr", "numPr", "ilvl") or 0), 8)
        label = self._label(inherited("pPr", "numPr", "numId"), level)
        outline = int(inherited("pPr", "outlineLvl") or 9)
        if named := re.fullmatch(r"title|heading ([1-9])", inherited("name").lower()):
            outline = int(named[1] or 1) - 1
        if outline < 9:
            return f"{'#' * (outline + 1)} {label}"
        return "  " * level + label if label else ""

    def _ancestry(self, style_id: str) -> Iterator[Element]:
        seen = set()
        while style_id in self._styles and style_id not in seen:
            seen.add(style_id)
            yield self._styles[style_id]
            style_id = setting(self._styles[style_id], "basedOn")

    def _label(self, list_id: str, level: int) -> str:
        design_id = setting(self._lists.get(list_id), "abstractNumId")
        if design_id not in self._designs:
            return ""
        levels = _index([self._designs[design_id]], "lvl", "ilvl")
        if setting(levels.get(str(level)), "numFmt") in ("bullet", ""):
            sign = setting(levels.get(str(level)), "lvlText")
            return f"{sign} " if sign in (UNTICKED, TICKED) else "- "

        def start(depth: int) -> int:
            return int(setting(levels.get(str(depth)), "start") or 1)

        # Lists of one design share their counters, unless one asks to start again.
        counts = {at: n for at, n in self._counts.get(design_id, {}).items() if at <= level}
        counts[level] = counts.get(level, start(level) - 1) + 1
        override = _index([self._lists[list_id]], "lvlOverride", "ilvl").get(str(level))
        if (list_id, level) not in self._begun and setting(override, "startOverride"):
            counts[level] = int(setting(override, "startOverride"))
        self._begun.add((list_id, level))
        self._counts[design_id] = counts

        def written(place: re.Match[str]) -> str:
            depth = int(place[1]) - 1
            style = setting(levels.get(str(depth)), "numFmt")
            return _numeral(counts.get(depth, start(depth)), style)

        label = re.sub(r"%([1-9])", written, setting(levels[str(level)], "lvlText"))
        return f"{label} " if label else ""


def _index(parents: list[Element], tag: str, key: str) -> dict[str, Element]:
    return {child.get(WORD + key, ""): child for x in parents for child in x.findall(WORD + tag)}


def _numeral(count: int, style: str) -> str:
    text = str(count)
    if style.endswith("Letter") and 0 < count < 100:
        text = chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
    elif style.endswith("Roman") and 0 < count < 100:
        text = _ROMAN_TENS[count // 10] + _ROMAN_UNITS[count % 10]
    return text.upper() if style.startswith("upper") else text
