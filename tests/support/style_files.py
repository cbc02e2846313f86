"""Style files as a person might write them, and the other ways in which one gets saved."""

import re

from hypothesis import strategies as st

from sidekin.home.paths import bundled

PROSE_FORMAT = """\
# House style

## global

### Colors
- Base: `#202830` (ink)
- Muted: `#5A6470` (asides)
- White: `#FFFFFF`
- Light grey: `#EEF0F2`
- Highlight: `#B3261E` (brick red, for one figure a page) <!-- agreed in May -->

**In use:**
- Never fill a large area with the highlight `#B3261E`.

### Typography
- Font family: Lato (any weight). Fallback: Verdana, sans-serif.

| Role | Size | Weight | Color | Notes |
|---|---|---|---|---|
| Hero | 30–34pt | 700 | base or white | line-height 1.05 |
| H1 | 20–24pt | 700 | highlight | line-height 1.15, margin-bottom 12px |
| Body | 10.5pt | 400 | base | paragraph spacing 8px |
| Small / footnote | 8pt | 300 or 400 | muted | |
| Mono | 9pt | 400 | base | font: Fira Code, line-height 1.35 |

### Writing & Content
- Prefer short words. Cut the rest.
- Dates: spell out the month.

### General Layout
- Max content width: 6" (print), 640px (screen).

---

## pptx

### Slide setup
- 4:3 (10" x 7.5"). Nothing wider.
- Safe margins: 0.4" all sides.

### Typography
| Role | Size | Weight |
|---|---|---|
| Slide title | 28–32pt | 700 |
| Bullet text | 18pt | 400, muted |

### Mistakes to avoid
- **Page size:** using paper sizes for slides.

---

## docx

### Page setup
- US Legal 8.5" × 14". Margins: 1" top/bottom, 0.75" left/right.
- Page numbers: top-right, Lato 8pt.

### Typography
| Role | Size | Weight | Color | Extra |
|---|---|---|---|---|
| Title (doc) | 24pt | 700 | base | 20px below, thin highlight rule |
| H2 | 13pt | 600 | base | 16px above, 4px below |
| Blockquote | 10pt | 400 italic | base | |
| Table header | 9pt | 700 | white on highlight bg | |

### Structure rules
- **Length:** two pages at most.

---

## xlsx

### Cells
| Element | Font | Size | Color | Background |
|---|---|---|---|---|
| Header row | Lato Bold | 12pt | white | base `#202830` |
| Data cell | Lato Regular | 9pt | `#202830` | white |

### Number formatting
- Currency: `€#,##0.00` or `€#,##0` for totals.
- Dates: `DD/MM/YYYY`. Nothing else.

---

## pdf

### Page setup
- A5 landscape. Margins: 10 mm 20 mm.
- Footer: page number on the left, in muted.

### Typography
- Same as docx. Body: Lato 12pt, headings: Lato Bold.

---

## html

### Typography
```css
body { font-family: "Lato", serif; font-size: 18px; color: #202830; }
h1 { font-size: 2.5rem; margin: 2rem 0 0.5rem; }
:root { --color-base: #202830; --color-highlight: #B3261E; }
```
"""

PROSE_LIVING_UI = """\
# My apps

## Design Preferences

- **Primary Color:** `#5B3CC4` (violet)
- **Secondary Color:** #333
- **Accent Color:** goldenrod
- **Background Style:** Soft gradient (top to bottom)
- **Theme Mode:** Match the system (light/dark)
- **Font Family:** System default (Cantarell, sans-serif)
- **Border Radius:** Slightly rounded (var(--small))
- **Spacing:** Fairly compact

## Always Enforced

- Label every button
- Note: save as the user types

## Optional Rules

- [x] Sort/filter above tables
- [ ] Confetti

## Custom Rules

<!-- - [x] An example -->
"""


def template(name):
    return (bundled("templates") / name).read_text("utf-8")


def _lines(pattern, replacement):
    return lambda text: re.sub(pattern, replacement, text, flags=re.MULTILINE)


# In an order in which any of them can follow any other.
_VARIANTS = [
    _lines(r"^(- (?:\*\*)?[\w ]+:)", lambda label: label[1].upper()),
    _lines(r"^#.*", lambda heading: heading[0].lower()),
    lambda text: re.sub(r"(?<!-)\b([Cc]olo)r(?=s\b|:\*| \|)", r"\1ur", text),
    lambda text: text.replace(":**", "**:"),
    _lines(r"^- ", "* "),
    _lines(r"^\|(.*\S) ?\|$", r"\1"),
    lambda text: text.replace("\n", "\n\n"),
    _lines(r"(?<=.)$", "  "),
    lambda text: f"Saved from my notes\n\n# Copy of the settings\n\n{text}",
    str.rstrip,
    lambda text: text.replace("\n", "\r\n"),
]


@st.composite
def variants_of(draw, text):
    """The same content, with other bullets, case, spelling, spacing and line ends."""
    for change in _VARIANTS:
        text = change(text) if draw(st.booleans()) else text
    return text


def changed_stretch(before, after):
    """The least of each text that differs from the other."""
    while before and after and before[0] == after[0]:
        before, after = before[1:], after[1:]
    while before and after and before[-1] == after[-1]:
        before, after = before[:-1], after[:-1]
    return before, after
