"""How our web pages begin, and whether a file is still one that can run and fetch nothing."""

import re

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_OPENING = f"""<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
"""
_START = re.compile(rb'<!DOCTYPE html>\n<html lang="[a-z]+">\n' + re.escape(_OPENING.encode()))
# The policy does not stop these from leading elsewhere. In our pages, text has no bare "<".
_LEADS_AWAY = re.compile(rb"<(?:meta|link|base|form|i?frame|object|embed|script)", re.IGNORECASE)


def opening(language: str) -> str:
    return f'<!DOCTYPE html>\n<html lang="{language}">\n{_OPENING}'


def is_inert(page: bytes) -> bool:
    start = _START.match(page)
    return start is not None and not _LEADS_AWAY.search(page, start.end())
