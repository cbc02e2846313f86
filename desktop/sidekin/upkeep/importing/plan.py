"""Everything that an import would change, gathered before anything is. A preview is just this."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sidekin.core.errors import SidekinError
from sidekin.home.disk import decode, encode_like
from sidekin.home.files import MAXIMUM_BYTES, AgentFiles
from sidekin.home.paths import Paths, bundled
from sidekin.home.settings import Settings
from sidekin.upkeep.importing.record import ImportRecord, digest
from sidekin.upkeep.importing.report import Item, Outcome
from sidekin.upkeep.importing.source import CLUTTER, Node, RefusedError

LARGEST_LOG = 128 * 2**20
KEY_REMOVED = "[key removed]"
_KEY = re.compile(
    r"(?<![\w/-])(?:(?:sk|gh[pousr]|github_pat|glpat|xox[a-z]|gsk|hf)[-_]|AIza)"
    r"(?=[\w-]{0,200}\d)[\w-]{20,}",
    re.ASCII,
)


class OutdatedError(SidekinError):
    """A file that the plan would write has changed since it was read."""


@dataclass(frozen=True)
class Write:
    data: bytes
    keeps_history: bool


def template_text(name: str) -> str:
    path = bundled("templates") / name
    return decode(path.read_bytes(), name) if path.is_file() else ""


class Plan:
    def __init__(
        self,
        paths: Paths,
        files: AgentFiles,
        settings: Settings,
        record: ImportRecord,
        scratch: Path,
        checkpoint: Callable[[], None],
    ) -> None:
        self.paths, self.files, self.record, self.scratch = paths, files, record, scratch
        self.checkpoint = checkpoint
        """Raises once the user has cancelled."""
        self.top = Node("", None)
        """The source's own folder, from which the report names its files."""
        self.is_restore = False
        """Whether the source is a home of our own, whose files come back byte for byte."""
        self.has_repeats = False
        self.items: list[Item] = []
        self.writes: dict[str, Write] = {}
        """By their names in agent_file_system."""
        self._read: dict[str, bytes] = {}
        self.copies: dict[Path, Node] = {}
        """New files and empty folders."""
        self.database: Path | None = None
        """A copy of the source's, cut down to what is to be added."""
        self.settings = self.settings_before = settings
        self._models_before = list(record.waiting_models)
        self._offered: list[tuple[str, str]] = []

    @property
    def changes_anything(self) -> bool:
        return bool(self.writes or self.copies or self.database) or (
            (self.settings, self.record.waiting_models)
            != (self.settings_before, self._models_before)
        )

    def tell(self, outcome: Outcome, name: str | Node, detail: str = "") -> None:
        if isinstance(name, Node):
            name.used = True
            name = name.name_within(self.top) + ("/" if name.is_folder else "")
        self.items.append(Item(outcome, name, detail))

    def is_new(self, target: str, *identity: object) -> bool:
        """False if an earlier import offered this already, whatever became of it since."""
        key = digest(*identity)
        self._offered.append((target, key))
        is_new = key not in self.record.brought_into(target)
        self.has_repeats |= not is_new
        return is_new

    def remember(self, brought: dict[str, set[str]]) -> None:
        """What a restored home had itself imported."""
        self._offered += [(target, key) for target, keys in brought.items() for key in keys]

    def was_brought(self, target: str, *identity: object) -> bool:
        return digest(*identity) in self.record.brought_into(target)

    def finish_record(self) -> ImportRecord:
        for target, key in self._offered:
            self.record.brought.setdefault(self.record.key_of(target), set()).add(key)
        return self.record

    @contextmanager
    def reading(self, what: str | Node) -> Iterator[None]:
        """What cannot be used is left out with its reason, and can be tried again later."""
        self.checkpoint()
        offered = len(self._offered)
        try:
            yield
        except RefusedError:
            raise
        except SidekinError as error:
            del self._offered[offered:]
            self.tell("Left out", what, str(error))

    @contextmanager
    def only_recording(self) -> Iterator[None]:
        """What is offered meanwhile counts as imported. Nothing else of it is kept."""
        before = list(self.items), dict(self.writes), dict(self.copies)
        with self.reading(""):
            yield
        self.items, self.writes, self.copies = before

    def their_text(self, node: Node, most: int = MAXIMUM_BYTES) -> str:
        return self.without_keys(node.text(most), node)

    def without_keys(self, text: str, origin: Node) -> str:
        text, found = (text, 0) if self.is_restore else _KEY.subn(KEY_REMOVED, text)
        if found:
            name = f"Keys written in {origin.name_within(self.top)}"
            self.tell("Left out", name, "Sidekin keeps no key in a file.")
        return text

    def our_data(self, name: str) -> bytes:
        """The file as this plan leaves it so far."""
        if name in self.writes:
            return self.writes[name].data
        if name not in self._read:
            self._read[name] = self._on_disk(name)
        return self._read[name]

    def check_still_fits(self) -> None:
        """A plan is made without the files' lock, so that the app can go on meanwhile."""
        for name in self.writes:
            if self._on_disk(name) != self._read[name]:
                raise OutdatedError(f"{name} keeps changing. Try again when Sidekin is idle.")

    def _on_disk(self, name: str) -> bytes:
        path = self.files.path(name)
        try:
            if path.stat().st_size > LARGEST_LOG:
                raise SidekinError(f"Your own {name} is too large to add to.")
            return path.read_bytes()
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise SidekinError(f"Your own {name} cannot be read: {error.strerror}.") from None

    def our_text(self, name: str) -> str:
        return decode(self.our_data(name), f"Your own {name}")

    def is_untouched(self, name: str) -> bool:
        """Nobody has written in it, and nothing was imported into it."""
        if self.record.brought.get(name):
            return False
        return self.our_text(name).split() in ([], template_text(name).split())

    def write(self, name: str, text: str, *, is_log: bool = False) -> None:
        """In the encoding that the file has now. A log is too long to keep versions of."""
        data = encode_like(text, self.our_data(name))
        if not is_log and len(data) > MAXIMUM_BYTES:
            raise SidekinError(f"It would make {name} too large.")
        if data != self.our_data(name):
            self.writes[name] = Write(data, keeps_history=not is_log)

    def tell_unused(self, folder: Node, reason: str) -> None:
        """Nothing is passed over in silence."""
        with self.reading(folder):
            for node in folder.children:
                if node.used or node.name.casefold() in CLUTTER:
                    continue
                if _is_partly_used(node):
                    self.tell_unused(node, reason)
                elif not node.is_folder or _holds_anything(node):
                    self.tell("Left out", node, reason)


def _is_partly_used(node: Node) -> bool:
    return any(each.used or _is_partly_used(each) for each in node.members.values())


def _holds_anything(folder: Node) -> bool:
    try:
        return bool(folder.children)
    except SidekinError:
        return True
