"""From the eight design preferences to the colours and measures that an app is drawn with."""

from dataclasses import dataclass

from sidekin.home.formats.style import contrast, mix

# Each choice has the words that mean it, and its size in pixels where it has one.
BACKGROUNDS = {
    "Plain": "plain|default|solid|flat|none|white|clean|minimal",
    "Tinted": "tint(?:ed)?|colou?red",
    "Gradient": "gradient",
}
RADII = {
    "Square": ("squared?|sharp|none|no", 0),
    "Slight": (r"slight(?:ly)?|small|subtle", 4),
    "Rounded": ("round(?:ed)?|medium|default", 8),
    "Very rounded": ("very|extra|large|pill|full(?:y)?", 16),
}
SPACINGS = {
    "Compact": ("compact|tight|dense", 6),
    "Comfortable": ("comfortable|normal|default|medium", 8),
    "Spacious": ("spacious|relaxed|airy|loose|roomy", 12),
}
READABLE = 4.5
_WHITE, _BLACK = "#FFFFFF", "#000000"


@dataclass(frozen=True)
class Preferences:
    primary_color: str
    secondary_color: str
    accent_color: str
    background_style: str
    theme_mode: str
    font_families: tuple[str, ...]
    """("System",) for the system's own."""
    border_radius: str
    spacing: str


@dataclass(frozen=True)
class DesignTokens:
    """Colours are `#RRGGBB`. Each one meant for text is readable on what it is meant for."""

    dark: bool
    primary: str
    on_primary: str
    primary_text: str
    """The primary colour, made lighter or darker as needed to be read on the page and on cards."""
    secondary: str
    on_secondary: str
    secondary_text: str
    accent: str
    on_accent: str
    accent_text: str
    background: str
    background_end: str
    """The far end of a gradient. Otherwise the same as `background`."""
    surface: str
    """Cards and fields."""
    text: str
    muted_text: str
    border: str
    font_families: tuple[str, ...]
    """In order of preference. Empty for the system's font."""
    radius: int
    spacing: int
    """In pixels, as the radius is. Gaps are multiples of it."""


def design_tokens(preferences: Preferences, dark: bool) -> DesignTokens:
    primary, style = preferences.primary_color, preferences.background_style
    page, surface, text = (
        ("#141618", "#1F2225", "#ECEEF0") if dark else ("#F7F8F9", _WHITE, "#1A1D20")
    )
    background = mix(page, primary, 0.08) if style in ("Tinted", "Gradient") else page
    end = mix(page, preferences.accent_color, 0.1) if style == "Gradient" else background

    def readable(color: str) -> str:
        shades = (mix(color, text, step / 20) for step in range(21))
        behind = (background, end, surface)
        return next(s for s in shades if all(contrast(s, each) >= READABLE for each in behind))

    return DesignTokens(
        dark=dark,
        primary=primary,
        on_primary=_text_on(primary),
        primary_text=readable(primary),
        secondary=preferences.secondary_color,
        on_secondary=_text_on(preferences.secondary_color),
        secondary_text=readable(preferences.secondary_color),
        accent=preferences.accent_color,
        accent_text=readable(preferences.accent_color),
        on_accent=_text_on(preferences.accent_color),
        background=background,
        background_end=end,
        surface=surface,
        text=text,
        muted_text=readable(mix(text, page, 0.38)),
        border=mix(surface, text, 0.16),
        font_families=tuple(name for name in preferences.font_families if name != "System"),
        radius=RADII[preferences.border_radius][1],
        spacing=SPACINGS[preferences.spacing][1],
    )


def _text_on(fill: str) -> str:
    return _WHITE if contrast(_WHITE, fill) >= READABLE else _BLACK
