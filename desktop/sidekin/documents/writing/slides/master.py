"""The master and its layouts, from which our slides and any that are added take their look."""

from dataclasses import replace

from sidekin.documents.writing.office_theme import fill
from sidekin.documents.writing.slides import markup
from sidekin.documents.writing.slides.frame import Box, frame_of
from sidekin.documents.writing.slides.markup import (
    INHERITED,
    NAMESPACES,
    RECTANGLE,
    position,
    shape,
)
from sidekin.documents.writing.slides.planning import Layout, opening_style
from sidekin.home.formats.style import PageNumbers, Style, mix

DARK_LAYOUTS = (Layout.COVER, Layout.SECTION)
_TYPES = {
    Layout.COVER: "title",
    Layout.CONTENT: "obj",
    Layout.SECTION: "secHead",
    Layout.COLUMNS: "twoObj",
    Layout.TITLE_ONLY: "titleOnly",
    Layout.BLANK: "blank",
}
_FIRST_LAYOUT_ID = 2**31 + 1

_TITLE_PROMPT = "<a:p><a:r><a:t>Click to add a title</a:t></a:r></a:p>"
_TEXT_PROMPT = "<a:p><a:r><a:t>Click to add text</a:t></a:r></a:p>"


def title_placeholder(layout: Layout) -> str:
    return 'type="ctrTitle"' if layout is Layout.COVER else 'type="title"'


def text_placeholder(layout: Layout, column: int = 0) -> str:
    kind = {
        Layout.COVER: 'type="subTitle" ',
        Layout.SECTION: 'type="body" ',
        Layout.COLUMNS: 'sz="half" ',
    }.get(layout, "")
    return f'{kind}idx="{column + 1}"'


def has_number(layout: Layout, style: Style) -> bool:
    return layout is not Layout.COVER and style.page.page_numbers is not PageNumbers.NONE


def master_xml(style: Style, layout_ids: list[str]) -> str:
    frame, palette = frame_of(style), style.palette
    title = f"{markup.text_area('ctr')}<a:lstStyle/>{_TITLE_PROMPT}"
    text = f"{markup.text_area()}<a:lstStyle/>{_TEXT_PROMPT}"
    number = markup.text_area("ctr") + _number_text(style, style.caption.color)
    edge = frame.title.band(0.2, 0.8)._replace(left=0, width=min(8, frame.title.left / 3))
    shapes = (
        shape(2, "Title", position(frame.title) + RECTANGLE, title, 'type="title"')
        + shape(3, "Text", position(frame.content) + RECTANGLE, text, 'type="body" idx="1"')
        + shape(4, "Number", position(frame.number) + RECTANGLE, number, markup.NUMBER_PLACEHOLDER)
        + markup.stripe(5, edge, palette)
    )
    accents = " ".join(f'accent{number}="accent{number}"' for number in range(1, 7))
    layouts = "".join(
        f'<p:sldLayoutId id="{number}" r:id="{each}"/>'
        for number, each in enumerate(layout_ids, _FIRST_LAYOUT_ID)
    )
    heading = replace(style.h1, space_before=0, space_after=0)
    return (
        f"<p:sldMaster {NAMESPACES}>{markup.canvas(shapes, '', fill(palette.white, palette))}"
        f'<p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" {accents} hlink="hlink" '
        f'folHlink="folHlink"/><p:sldLayoutIdLst>{layouts}</p:sldLayoutIdLst>'
        # This is what gives a slide that is added its number.
        f'<p:hf sldNum="{has_number(Layout.CONTENT, style):d}" hdr="0" ftr="0" dt="0"/>'
        f"<p:txStyles><p:titleStyle>{markup.plain_level(heading, palette, font='mj')}"
        f"</p:titleStyle><p:bodyStyle>{markup.bullet_levels(style.body, style)}</p:bodyStyle>"
        # Tables take their font from here.
        '<p:otherStyle><a:lvl1pPr><a:defRPr><a:latin typeface="+mn-lt"/><a:ea typeface="+mn-ea"/>'
        '<a:cs typeface="+mn-cs"/></a:defRPr></a:lvl1pPr></p:otherStyle></p:txStyles></p:sldMaster>'
    )


def layout_xml(layout: Layout, style: Style) -> str:
    palette, is_dark = style.palette, layout in DARK_LAYOUTS
    shapes = _dark_shapes(layout, style) if is_dark else _light_shapes(layout, style)
    if has_number(layout, style):
        color = _dimmed(style) if is_dark else style.caption.color
        text = "<a:bodyPr/>" + _number_text(style, color)
        shapes += shape(9, "Number", "", text, markup.NUMBER_PLACEHOLDER)
    dark = palette.base if layout is Layout.COVER else palette.surface
    canvas = markup.canvas(shapes, layout.value, fill(dark, palette) if is_dark else "")
    has_stripe = not is_dark and layout is not Layout.BLANK
    return (
        f'<p:sldLayout {NAMESPACES} showMasterSp="{has_stripe:d}" type="{_TYPES[layout]}" '
        f'preserve="1">{canvas}{markup.MASTER_COLORS}</p:sldLayout>'
    )


def _light_shapes(layout: Layout, style: Style) -> str:
    if layout is Layout.BLANK:
        return ""
    places = {Layout.CONTENT: [""], Layout.COLUMNS: list(map(position, frame_of(style).columns))}
    return shape(2, "Title", "", INHERITED + _TITLE_PROMPT, title_placeholder(layout)) + "".join(
        shape(3 + at, "Content", place, INHERITED + _TEXT_PROMPT, text_placeholder(layout, at))
        for at, place in enumerate(places.get(layout, []))
    )


def _dark_shapes(layout: Layout, style: Style) -> str:
    frame, palette = frame_of(style), style.palette
    heading = replace(opening_style(layout, style), color=palette.white)
    heading = replace(heading, space_before=0, space_after=0)
    above = markup.plain_level(heading, palette, font="mj")
    below = markup.plain_level(replace(style.subtitle, color=_dimmed(style)), palette)
    title = f"{markup.text_area('b')}<a:lstStyle>{above}</a:lstStyle>{_TITLE_PROMPT}"
    text = f"{markup.text_area()}<a:lstStyle>{below}</a:lstStyle>{_TEXT_PROMPT}"
    box = frame.cover_title
    middle = (box.top + box.height + frame.subtitle.top) / 2
    return (
        shape(2, "Title", position(box), title, title_placeholder(layout))
        + shape(3, "Subtitle", position(frame.subtitle), text, text_placeholder(layout))
        # The whole way across, so that it suits text of either direction.
        + markup.stripe(4, Box(box.left, middle - 1.5, box.width, 3), palette)
    )


def _number_text(style: Style, color: str) -> str:
    align = {"left": "l", "center": "ctr"}.get(style.page.page_numbers.split()[-1], "r")
    look = replace(style.caption, color=color, line_height=1.2, space_before=0, space_after=0)
    level = markup.plain_level(look, style.palette, align)
    return f"<a:lstStyle>{level}</a:lstStyle>{markup.number_field('‹#›')}"


def _dimmed(style: Style) -> str:
    return mix(style.palette.white, style.palette.base, 0.2)
