"""What has changed on a watched page, as the user reads it and as a model does."""

from dataclasses import dataclass
from os.path import commonprefix

from sidekin.core.actions import Source
from sidekin.core.masking import mask
from sidekin.core.wording import counted, shorten
from sidekin.upkeep.brief.facts import Line
from sidekin.upkeep.brief.layout import escaped, item
from sidekin.web.addresses import parse_address

LONGEST_READ = 2000
MOST_LINES_SHOWN = 6
LONGEST_LINE_SHOWN = 240
SHOWN_BEFORE_DIFFERENCE = 60


@dataclass(frozen=True)
class Change:
    title: str
    address: str
    added: tuple[str, ...]
    removed: tuple[str, ...]

    @property
    def sources(self) -> tuple[Source, ...]:
        return (Source(parse_address(self.address).host),)

    @property
    def is_read_whole(self) -> bool:
        return all(len("\n".join(lines)) <= LONGEST_READ for lines in self._parts.values())

    @property
    def for_model(self) -> str:
        told = (f"{name}:\n{self._read(name)}" for name in self._parts)
        return "\n".join([f"{self.title} <{mask(self.address, [])}>", *told])

    @property
    def for_user(self) -> str:
        """Markdown in which the page's own words are only text."""
        blocks = []
        for name, lines in self._parts.items():
            first = lines[:MOST_LINES_SHOWN]
            shown = [self._excerpt(each, name, LONGEST_LINE_SHOWN) for each in first]
            if rest := len(lines) - len(shown):
                shown.append(f"and {counted(rest, 'more line')}")
            blocks.append("\n".join([f"**{name}**", *(item(Line(each)) for each in shown)]))
        # This is kept in chats and sent to the phone, so a key in the address is left out.
        address = mask(whole := parse_address(self.address).url, [])
        link = f"[{escaped(address)}](<{address}>)" if address == whole else escaped(address)
        return "\n\n".join([*blocks, link])

    @property
    def _parts(self) -> dict[str, tuple[str, ...]]:
        parts = {"New": self.added, "Gone": self.removed}
        return {name: lines for name, lines in parts.items() if lines}

    def _read(self, name: str) -> str:
        text = ""
        for line in self._parts[name]:
            text += f"\n{self._excerpt(line, name, LONGEST_READ)}"
            if len(text) > LONGEST_READ + 1:
                return f"{text[1 : LONGEST_READ + 1]} [and more]"
        return text[1:]

    def _excerpt(self, line: str, name: str, most: int) -> str:
        """A long paragraph that was edited is given from just before the edit."""
        if len(line) <= most:
            return line
        others = self.removed if name == "New" else self.added
        same = max((len(commonprefix([line, each])) for each in others), default=0)  # noqa: RUF071
        start = line.rfind(" ", 0, max(same - SHOWN_BEFORE_DIFFERENCE, 0)) + 1
        if same - start > most // 2:  # Some languages have no spaces.
            start = same - SHOWN_BEFORE_DIFFERENCE
        return shorten(f"…{line[start:]}" if same > most // 2 else line, most)
