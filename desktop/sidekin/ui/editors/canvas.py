"""What the previews are painted with: boxes and text, in the units of the thing shown."""

from abc import abstractmethod
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPen, QTextLayout, QTextOption
from PySide6.QtWidgets import QSizePolicy, QWidget

from sidekin.ui.theme import colours

LEFT, CENTRE = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter
RIGHT = Qt.AlignmentFlag.AlignRight
# A font's size is a whole number, so text is laid out larger and painted smaller.
_FINENESS = 8


def font(families: Sequence[str], size: float, weight: int = 400, *, italic: bool = False) -> QFont:
    made = QFont()
    made.setFamilies([*families] or made.families())
    made.setPixelSize(max(round(size * _FINENESS), 1))
    made.setWeight(QFont.Weight(min(max(round(weight, -2), 100), 900)))
    made.setItalic(italic)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    made.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return made


class Canvas(QPainter):
    def box(self, area: QRectF, fill: str | None, edge: str = "", radius: float = 0) -> None:
        pen = QPen(QColor(edge), 1)
        pen.setCosmetic(True)
        self.setPen(pen if edge else QPen(Qt.PenStyle.NoPen))
        self.setBrush(QColor(fill or "transparent"))
        radius = min(radius, area.height() / 2, area.width() / 2)
        self.drawRoundedRect(area, radius, radius)

    def words(
        self, area: QRectF, text: str, face: QFont, colour: str, align: Qt.AlignmentFlag = LEFT
    ) -> None:
        """One line, halfway down its area."""
        self.save()
        self.scale(1 / _FINENESS, 1 / _FINENESS)
        self.setFont(face)
        self.setPen(QColor(colour))
        fine = QRectF(area.topLeft() * _FINENESS, area.size() * _FINENESS)
        self.drawText(fine, align | Qt.AlignmentFlag.AlignVCenter, text)
        self.restore()

    def paragraph(self, area: QRectF, text: str, face: QFont, colour: str, leading: float) -> float:
        """From the top of its area. Returns the height that it took."""
        layout, step = QTextLayout(text, face), face.pixelSize() * leading
        layout.setTextOption(QTextOption(LEFT))
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(area.width() * _FINENESS)
            line.setPosition(QPointF(0, line.lineNumber() * step + (step - line.height()) / 2))
        layout.endLayout()
        self.save()
        self.scale(1 / _FINENESS, 1 / _FINENESS)
        self.setPen(QColor(colour))
        layout.draw(self, area.topLeft() * _FINENESS)
        self.restore()
        return layout.lineCount() * step / _FINENESS


class Preview(QWidget):
    """Shows its sheets, which are all of one size, as large as there is room for."""

    _GAP = 12

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self.setMinimumSize(160, 120)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @abstractmethod
    def sheets(self) -> list[QSizeF]: ...

    @abstractmethod
    def paint_sheet(self, canvas: Canvas, index: int, area: QRectF) -> None: ...

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (sheets := self.sheets()):
            return
        (sheet, *_), count = sheets, len(sheets)
        is_strip = self.width() > 1.5 * self.height()
        across, down = (count, 1) if is_strip else (1, count)
        fits_across = (self.width() - 2 - self._GAP * (across - 1)) / (across * sheet.width())
        fits_down = (self.height() - 2 - self._GAP * (down - 1)) / (down * sheet.height())
        # In a low strip, the top of a page says more than all of it made tiny.
        is_cropped = is_strip and sheet.height() > sheet.width()
        scale = 0.7 * fits_across if is_cropped else min(fits_across, fits_down)
        step = sheet * scale + QSizeF(self._GAP, self._GAP)
        left = (self.width() + self._GAP - across * step.width()) / 2
        top = max((self.height() + self._GAP - down * step.height()) / 2, 1)
        area = QRectF(QPointF(), sheet)
        canvas = Canvas(self)
        with canvas:
            canvas.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index in range(count):
                line, place = divmod(index, across)
                canvas.save()
                canvas.translate(left + place * step.width(), top + line * step.height())
                canvas.scale(scale, scale)
                canvas.setClipRect(area)
                self.paint_sheet(canvas, index, area)
                canvas.setClipping(False)
                canvas.box(area, None, colours().border_strong)
                canvas.restore()
