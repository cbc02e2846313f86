"""A sample app, painted with the design tokens that GLOBAL_LIVING_UI.md gives."""

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor, QLinearGradient

from sidekin.home.formats.design_tokens import DesignTokens
from sidekin.ui.editors.canvas import CENTRE, RIGHT, Canvas, Preview, font

_ITEMS = ("Water the tomatoes", "Order seeds")


class AppPreview(Preview):
    def __init__(self) -> None:
        super().__init__()
        self.shown: list[DesignTokens] = []

    def show_tokens(self, looks: list[DesignTokens]) -> None:
        self.shown = looks
        self.update()

    def sheets(self) -> list[QSizeF]:
        return [QSizeF(340, 108 + 16.25 * tokens.spacing) for tokens in self.shown]

    def paint_sheet(self, canvas: Canvas, index: int, area: QRectF) -> None:
        tokens = self.shown[index]
        gap, radius, families = tokens.spacing, tokens.radius, tokens.font_families
        plain, strong = font(families, 13), font(families, 13, 600)
        fill = QLinearGradient(area.topLeft(), area.bottomRight())
        fill.setColorAt(0, QColor(tokens.background))
        fill.setColorAt(1, QColor(tokens.background_end))
        canvas.fillRect(area, fill)
        line = QRectF(2 * gap, 2 * gap, area.width() - 4 * gap, 28)

        def next_line(height: float) -> None:
            line.setRect(line.left(), line.bottom() + gap, line.width(), height)

        def button(place: QRectF, text: str, colour: str, ink: str) -> None:
            canvas.box(place, colour, radius=radius)
            canvas.words(place, text, strong, ink, CENTRE)

        canvas.words(line, "Garden jobs", font(families, 20, 700), tokens.text)
        canvas.words(line, "See all", strong, tokens.primary_text, RIGHT)
        next_line(20 + 1.25 * gap)
        field = line.adjusted(0, 0, -64 - gap, 0)
        canvas.box(field, tokens.surface, tokens.border, radius)
        canvas.words(field.adjusted(12, 0, 0, 0), "Add a job", plain, tokens.muted_text)
        button(line.adjusted(line.width() - 64, 0, 0, 0), "Add", tokens.primary, tokens.on_primary)
        for number, text in enumerate(_ITEMS):
            next_line(20 + 2 * gap)
            canvas.box(line, tokens.surface, tokens.border, radius)
            tick = QRectF(line.left() + 12, line.center().y() - 8, 16, 16)
            canvas.box(tick, None, tokens.muted_text, radius / 2)
            canvas.words(line.adjusted(38, 0, 0, 0), text, plain, tokens.text)
            if not number:
                tag = QRectF(line.right() - 66, line.center().y() - 10, 56, 20)
                canvas.box(tag, tokens.accent, radius=radius)
                canvas.words(tag, "Today", font(families, 11, 600), tokens.on_accent, CENTRE)
        next_line(20 + gap)
        canvas.words(line, "2 to do", plain, tokens.muted_text)
        place = line.adjusted(line.width() - 96, 0, 0, 0)
        button(place, "Clear done", tokens.secondary, tokens.on_secondary)
