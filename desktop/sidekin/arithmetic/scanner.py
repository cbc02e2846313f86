"""Reads a phrase from left to right, a pattern at a time."""

import re

# A match may not stop in the middle of a word or of a number.
_AT_A_BREAK = r"(?:(?<![a-z])|(?![a-z]))(?:(?<!\d)|(?!\d))"


class Scanner:
    def __init__(self, text: str) -> None:
        self.rest = text

    def take(self, pattern: str) -> re.Match[str] | None:
        """If what is left starts with the pattern, move past it and any space after it."""
        match = re.match(f"(?:{pattern}){_AT_A_BREAK}", self.rest)
        if match:
            self.rest = self.rest[match.end() :].lstrip()
        return match
