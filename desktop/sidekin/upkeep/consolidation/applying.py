"""Checking each proposed change, and making it, putting it to the user, or dropping it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from sidekin.agent.services import Services
from sidekin.core.errors import SidekinError
from sidekin.core.wording import slug
from sidekin.home.markdown import Markdown
from sidekin.home.memories import BETWEEN_FACTS, MEMORY_FILE, Memory, topic_file
from sidekin.home.user import USER_FILE
from sidekin.memory.comparing import OBSERVED_FROM, begins_alike, says_no_more, share_within
from sidekin.memory.notebook import new_memory
from sidekin.memory.passage import Passage
from sidekin.memory.proposals import Proposal
from sidekin.upkeep.consolidation.changes import PROFILE_FIELDS, Change

ORIGIN = "you, in chat"
SAME_TURN = timedelta(minutes=2)


class Applier:
    def __init__(self, services: Services, known: Sequence[Passage]) -> None:
        self.report: list[str] = []
        self._services = services
        self._notebook = services.notebook
        self._stored = [(each.source, _memory(each)) for each in known if each.when]
        self._earlier = {each.id for each in known}

    def apply(self, change: Change) -> None:
        said, old = change.said, change.old
        if not share_within(change.text, said.text):
            return  # Made up, or copied from an example or an old memory.
        try:
            memory = new_memory(change.text, said.when, ORIGIN, change.category)
        except SidekinError:
            return
        grounds = f"{said.text} {old.text if old else ''}"
        is_inferred = change.inferred or share_within(change.text, grounds) < OBSERVED_FROM
        memory = replace(memory, inferred=is_inferred)
        if not said.event:
            if not self._twin(memory):
                self._ask(change, Proposal("note", memory.text, said.text, said.when.isoformat()))
        elif change.action == "profile" and change.topic in PROFILE_FIELDS:
            self._propose_for_profile(change)
        elif old and change.action != "add" and not says_no_more(memory.text, old.text):
            self._revise(change, old, memory)
        else:
            self._add(change, memory)

    def _add(self, change: Change, memory: Memory) -> None:
        file = self._file(change)
        if not self._twin(memory) and self._notebook.add(memory, file):
            self._stored.append((file, memory))
            place = "" if file == MEMORY_FILE else f" to {file}"
            self.report.append(f"Added{place}: {memory.text}{' (inferred)' * memory.inferred}")

    def _revise(self, change: Change, old: Passage, memory: Memory) -> None:
        """An old memory gives way unasked only to later words that are plainly about it."""
        stored = self._notebook.find(old.source, old.id)
        if stored and memory.when <= stored.when:
            if change.action == "update":
                self._add(change, memory)
        elif change.action == "update":
            if stored and says_no_more(old.text, memory.text):
                self._swap(old, replace(memory, replaces=stored.replaces), "Updated")
            else:
                self._add(change, memory)
        elif stored and _is_plain_news(change, old, memory):
            self._swap(old, memory.in_place_of(stored), "Replaced")
        else:
            if change.action == "supersede":  # Only whether the old one goes is in doubt.
                self._add(change, memory)
            when = memory.when.isoformat()
            asked = Proposal("conflict", memory.text, change.said.text, when, old.text, old.id)
            self._ask(change, replace(asked, place=old.source))

    def _swap(self, old: Passage, memory: Memory, verb: str) -> None:
        self._stored = [each for each in self._stored if each[1].id != old.id]
        if twin := self._twin(memory):  # The user had it remembered at once.
            self._notebook.replace(twin[0], twin[1].id, replace(twin[1], replaces=memory.replaces))
        self._notebook.replace(old.source, old.id, None if twin else memory)
        self._stored.append((old.source, memory))
        self.report.append(f"{verb}: {old.text} → {memory.text}")

    def _propose_for_profile(self, change: Change) -> None:
        profile = Markdown(self._services.records.files.read(USER_FILE).text)
        if (now := profile.value(change.topic) or "").casefold() != change.text.casefold():
            said, now = change.said, "" if now.startswith("(") else now
            when = said.when.isoformat()
            asked = Proposal("profile", change.text, said.text, when, now, place=change.topic)
            self._ask(change, asked)

    def _ask(self, change: Change, proposal: Proposal) -> None:
        if self._services.proposals.add(proposal):
            about = f"{change.topic}: " * (proposal.kind == "profile")
            self.report.append(f"Waits for your word: {about}{proposal.text}")

    def _twin(self, memory: Memory) -> tuple[str, Memory] | None:
        for file, other in self._stored:
            same_turn = timedelta() <= other.when - memory.when <= SAME_TURN
            is_retold = same_turn and other.id in self._earlier and _overlap(memory, other)
            untrue = other.replaces.split(BETWEEN_FACTS) if other.when >= memory.when else []
            was_corrected = any(says_no_more(memory.text, fact) for fact in untrue)
            if is_retold or was_corrected or says_no_more(memory.text, other.text):
                return file, other
        return None

    def _file(self, change: Change) -> str:
        """A new note needs a topic that the user named, or every fact would get its own."""
        file = topic_file(change.topic)
        is_named = slug(change.topic) and share_within(change.topic, change.said.text) == 1
        return file if is_named or self._services.records.files.path(file).exists() else MEMORY_FILE


def _is_plain_news(change: Change, old: Passage, memory: Memory) -> bool:
    is_about_it = begins_alike(old.text, memory.text) and share_within(old.text, memory.text) >= 0.5
    return change.action == "supersede" and is_about_it and not memory.inferred


def _overlap(memory: Memory, other: Memory) -> bool:
    """Two facts of one message may differ in a single word, so all of the saved one must recur."""
    return (
        share_within(other.text, memory.text) == 1 and share_within(memory.text, other.text) > 0.5
    )


def _memory(passage: Passage) -> Memory:
    assert passage.when
    return Memory(
        *(passage.when, passage.label, passage.text),
        *(passage.origin, passage.inferred, passage.replaces),
    )
