"""Real bullets, numbers and tick boxes, which Word continues when the reader adds a line."""

from sidekin.documents.writing.limits import DEEPEST_NESTING
from sidekin.documents.writing.word import markup
from sidekin.documents.writing.word.markup import twips, value
from sidekin.home.formats.style import Style

BULLETS, UNTICKED, TICKED, NUMBERS = range(1, 5)
_BOX_FONT = "Segoe UI Symbol"


class Numbering:
    def __init__(self, style: Style) -> None:
        self.step = 2.0 * style.body.size
        """How far each level is indented."""
        self._color = value("color", style.palette.highlight[1:])
        self._lists = [_list(kind, kind) for kind in (BULLETS, UNTICKED, TICKED)]

    def start_counting(self, level: int, first: int) -> int:
        """A numbered list of its own, so that it does not carry on from the one before."""
        restart = f'<w:lvlOverride w:ilvl="{level}">{value("startOverride", first)}</w:lvlOverride>'
        self._lists.append(_list(len(self._lists) + 1, NUMBERS, restart))
        return len(self._lists)

    def part(self) -> bytes:
        kinds = (
            f'<w:abstractNum w:abstractNumId="{kind}">{value("multiLevelType", "multilevel")}'
            f"{''.join(self._level(kind, level) for level in range(DEEPEST_NESTING))}"
            "</w:abstractNum>"
            for kind in (BULLETS, UNTICKED, TICKED, NUMBERS)
        )
        return markup.part("numbering", "".join([*kinds, *self._lists]))

    def _level(self, kind: int, level: int) -> str:
        signs = {BULLETS: "•–"[level % 2], UNTICKED: "☐", TICKED: "☑", NUMBERS: f"%{level + 1}."}
        font = markup.font(_BOX_FONT) if kind in (UNTICKED, TICKED) else ""
        hanging = twips(self.step * (0.85 if kind == NUMBERS else 0.7))
        return (
            f'<w:lvl w:ilvl="{level}">{value("start", 1)}'
            f"{value('numFmt', 'decimal' if kind == NUMBERS else 'bullet')}"
            f"{value('lvlText', signs[kind])}{value('lvlJc', 'left')}"
            f'<w:pPr><w:ind w:left="{twips(self.step * (level + 1))}" w:hanging="{hanging}"/>'
            f"</w:pPr><w:rPr>{font}{self._color}</w:rPr></w:lvl>"
        )


def _list(number: int, kind: int, restart: str = "") -> str:
    return f'<w:num w:numId="{number}">{value("abstractNumId", kind)}{restart}</w:num>'
