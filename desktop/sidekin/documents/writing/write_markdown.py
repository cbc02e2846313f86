"""Markdown stays as it was written. Only the space between its blocks is made even."""

from itertools import pairwise

from sidekin.documents.writing.dialect import FRONT_MATTER, checked, parser


def tidy(markdown: str) -> str:
    """One blank line between blocks, line feeds for line ends, and one of those at the end."""
    source = checked(markdown)
    front = found[0] if (found := FRONT_MATTER.match(source)) else ""
    body = source.removeprefix(front)
    lines = body.split("\n")
    spans = (token.map for token in parser().parse(body) if not token.level and token.map)
    # Link definitions have no token. They are the stretches between the blocks.
    edges = sorted({0, len(lines), *(edge for span in spans for edge in span)})
    blocks = [front.rstrip()]
    for start, end in pairwise(edges):
        blocks.append("\n".join(lines[start:end]).rstrip(" \t\n").lstrip("\n"))
    return "\n\n".join(filter(None, blocks)) + "\n"
