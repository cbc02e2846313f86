"""Blanking out the parts of an address or a command line that look secret."""

import re

HIDDEN = "[hidden]"

_SECRET_WORDS = r"key|token|secret|passw(?:or)?d|pass|pwd|auth(?:orization)?|credentials?|cookie"
SECRET_NAME = rf"(?:{_SECRET_WORDS}|bearer|(?<![a-z])pat)"
# Each pattern's group is a secret inside an argument or an address.
_SECRET_PARTS = [
    re.compile(pattern)
    for pattern in (
        r"://[^/\s:@]*:([^/\s]+)@",  # postgres://name:password@host
        r"https?://([^/\s:@]+)@",
        r"[?&][\w.-]+=([^&#\s]+)",
        r"^(?:--env=)?[A-Z][A-Z0-9_]*=(.+)",  # As Docker's -e takes it.
        rf"(?i){SECRET_NAME}\\?[\"']?\s*[=:](?!//)\s*\\?[\"']?((?:(?:bearer|basic|token) )?"
        r"[^\s\"';&]+)",
        rf"(?i)\s--?[\w-]{{0,40}}{SECRET_NAME}\s+[\"']?([^\s\"']+)",  # Inside `sh -c "…"`.
        r"(?i)\bbearer ([^\s\"']+)",
        r"(?<![\w/-])((?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|ntn)[-_][\w-]{12,})",
    )
]
_WORD = re.compile(r"([\w+=-]{20,})")
_RANDOM = re.compile(
    r"(?=[a-z]{0,19}\d)(?=\d{0,19}[a-z])[a-z\d]{20}|[\da-f]{8}(?:-[\da-f]{4}){3}", re.IGNORECASE
)
_LOCAL_PATH = re.compile(r"[/~.]|[A-Za-z]:[\\/]")


def mask(text: str, found: list[str]) -> str:
    """What is blanked out is added to `found`."""

    def hide(match: re.Match[str]) -> str:
        if match[1] == HIDDEN:
            return match[0]
        found.append(match[1])
        start, end = (position - match.start() for position in match.span(1))
        return match[0][:start] + HIDDEN + match[0][end:]

    for pattern in _SECRET_PARTS:
        text = pattern.sub(hide, text)
    if _LOCAL_PATH.match(text):
        return text
    return _WORD.sub(lambda word: hide(word) if _RANDOM.search(word[0]) else word[0], text)
