"""Paragraphs as XML. They state only what differs from the look that they inherit."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from html import escape

from sidekin.documents.writing.blocks import Alignment, Span, Text, plain
from sidekin.documents.writing.office_theme import fill, latin_font
from sidekin.documents.writing.passages import (
    BULLET_ROOM,
    BULLETS,
    ColoredSpan,
    Line,
    level_style,
)
from sidekin.documents.writing.scripts import complex_runs, is_right_to_left, language_of
from sidekin.documents.writing.slides.markup import bullet, emu, spacing
from sidekin.home.formats.style import Style, TextStyle

_ALIGNMENTS = {"left": "l", "center": "ctr", "right": "r"}
_MIRRORED = {"left": "r", "center": "ctr", "right": "l"}
# Makes a link keep the colour of its text, since the theme's is lost on a dark fill.
_TEXT_COLORED_LINK = (
    '<a:extLst><a:ext uri="{A12FA001-AC4F-418D-AE19-62706E023703}"><ahyp:hlinkClr val="tx" '
    'xmlns:ahyp="http://schemas.microsoft.com/office/drawing/2018/hyperlinkcolor"/>'
    "</a:ext></a:extLst>"
)


@dataclass(frozen=True)
class Paragraphs:
    style: Style
    link_to: Callable[[str], str]
    """Gives the id under which the slide knows an address."""
    is_on_dark: bool = False

    def listed(self, lines: Iterable[Line], inherited: TextStyle) -> Iterator[str]:
        """For a box whose levels have bullets."""
        room = BULLET_ROOM * self.style.body.size
        # PowerPoint counts on while the paragraphs of a level name the same first number.
        counts: dict[int, tuple[int, int]] = {}
        for line in lines:
            first, last = counts.get(line.level, (0, -1))
            counts = {level: count for level, count in counts.items() if level < line.level}
            if isinstance(line.marker, int):
                first = first if line.marker == last + 1 else line.marker
                counts[line.level] = first, line.marker
                marker = '<a:buFont typeface="+mn-lt"/>'
                marker += f'<a:buAutoNum type="arabicPeriod" startAt="{first}"/>'
            elif line.marker:
                marker = "" if line.marker == BULLETS[line.level % 2] else bullet(line.marker)
            else:
                marker = "<a:buNone/>"
            usual = level_style(inherited, line.level)
            indents = emu(line.indent), -emu(line.hang if line.marker else 0)
            place = f' lvl="{line.level}"' if line.level else ""
            if indents != (emu(room * (line.level + 1)), -emu(room)):
                place += ' marL="{}" indent="{}"'.format(*indents)
            if is_right_to_left(plain(line.text)):
                place += ' rtl="1" algn="r"'
            gaps = "" if line.style == usual else spacing(line.style)
            runs = self._runs(line.text, line.style, usual)
            yield f"<a:p><a:pPr{place}>{gaps}{marker}</a:pPr>{runs}</a:p>"

    def single(
        self,
        text: Text,
        look: TextStyle,
        inherited: TextStyle | None,
        alignment: Alignment | None = None,
        *,
        is_mirrored: bool = False,
    ) -> str:
        """A title, a cell or a line of code. With no alignment, it follows its direction."""
        place = ""
        if not all(span.code for span in text) and is_right_to_left(plain(text)):
            place = ' rtl="1"'
            if not alignment:
                alignment, is_mirrored = "left", True
        if alignment:
            place += f' algn="{(_MIRRORED if is_mirrored else _ALIGNMENTS)[alignment]}"'
        return f"<a:p><a:pPr{place}/>{self._runs(text, look, inherited)}</a:p>"

    def _runs(self, text: Text, look: TextStyle, inherited: TextStyle | None) -> str:
        size = "" if inherited and look.size == inherited.size else f' sz="{look.size * 100:.0f}"'
        line_break = f"<a:br><a:rPr{size}/></a:br>"
        runs = []
        for span in text:
            flags, children = self._look(span, look, inherited)
            for index, line in enumerate(span.text.replace("\t", " ").split("\n")):
                runs.append(line_break if index else "")
                for words, script in complex_runs(line):
                    code = script.language if script else _language(words)
                    language = f' lang="{code}"' if code else ""
                    runs.append(
                        f"<a:r><a:rPr{language}{size}{flags}>{children}</a:rPr>"
                        f"<a:t>{escape(words, quote=False)}</a:t></a:r>"
                    )
        # LibreOffice takes the height of an empty line from a run, and PowerPoint from its end.
        written = "".join(runs) or f"<a:r><a:rPr{size}/><a:t/></a:r>"
        return f"{written}<a:endParaRPr{size}/>"

    def _look(self, span: Span, look: TextStyle, inherited: TextStyle | None) -> tuple[str, str]:
        """The attributes and the children of a run's properties."""
        flags = children = ""
        for name, wanted, usual in (
            ("b", span.bold or look.bold, bool(inherited and inherited.bold)),
            ("i", span.italic or look.italic, bool(inherited and inherited.italic)),
        ):
            flags += f' {name}="{wanted:d}"' if wanted != usual else ""
        flags += ' strike="sngStrike"' if span.struck else ""
        palette = self.style.palette
        if isinstance(span, ColoredSpan) and span.color:
            children += fill(span.color, palette)
        elif inherited and look.color != inherited.color:
            children += fill(look.color, palette)
        elif span.link and self.is_on_dark:
            children += fill(palette.white, palette)
        if span.code:
            flags += ' noProof="1"'
            children += latin_font(self.style.code_font, ("monospace",))
        if span.link:
            color = _TEXT_COLORED_LINK if self.is_on_dark else ""
            children += f'<a:hlinkClick r:id="{self.link_to(span.link)}">{color}</a:hlinkClick>'
        return flags, children


def _language(words: str) -> str:
    """It picks the font for Chinese characters. Latin text is left to the reader's own setting."""
    return "" if words.isascii() or (code := language_of(words)) == "en" else code
