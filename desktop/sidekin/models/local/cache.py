"""What the model has already read, and the cheapest way from there to any prompt."""

from collections.abc import Callable

from sidekin.models.local.llama import BATCH, Llama
from sidekin.models.local.snapshots import Snapshot, Snapshots, chat_name, prefix_name
from sidekin.models.local.template import Prompt, shared_length

# Below these, reading again is about as quick as the disk.
WORTH_LOADING = 24
WORTH_SAVING = 128
DRAFT_CHECKPOINTS = 3
CHECKPOINT_BYTES = 512 * 2**20


class Cache:
    def __init__(self, llama: Llama, snapshots: Snapshots) -> None:
        self.tokens: list[int] = []
        self._llama = llama
        self._snapshots = snapshots
        self._can_sample = False
        self._conversation = ""
        self._prefix: list[int] = []
        self._on_disk = 0
        """How many of the tokens a snapshot holds."""
        self._sent = 0
        """How many of them are not a draft, which must never reach the disk."""
        # A recurrent model cannot drop its last tokens. It can only return to one of these.
        self._checkpoints: dict[int, bytes] = {}
        self._draft_checkpoints: list[int] = []

    def holds(self, tokens: list[int]) -> bool:
        """Whether exactly these have been read, so that the next can be sampled."""
        return self._can_sample and self.tokens == tokens

    def seek(self, conversation: str, prompt: Prompt, target: list[int], *, sample: bool) -> None:
        """Keep, or fetch from disk, the longest usable start of `target`."""
        # Work with no name, such as routing, must not overwrite the chat that it interrupts.
        is_read = not sample and self.tokens[: len(target)] == target
        if conversation != self._conversation and (conversation or not is_read):
            self.save_conversation()
            self._conversation, self._sent = conversation, 0
        if is_read or self.holds(target):
            return
        shared = shared_length(self.tokens, target)
        # Sampling needs the last token to have been read just now.
        wanted = target[:-1] if sample else target
        keep = self._reachable(min(shared, len(wanted)))
        self._prefix = prompt.tokens[: prompt.prefix_end]
        if len(wanted) - keep > WORTH_LOADING:
            offers = [
                (self._usable(s, wanted), s) for s in self._snapshots.candidates(conversation)
            ]
            for usable, snapshot in sorted(offers, key=lambda offer: -offer[0]):
                if usable > keep + WORTH_LOADING:
                    keep = usable if self._load(snapshot) else 0
        self._rewind(keep)

    def read_batch(
        self, prompt: Prompt, target: list[int], should_stop: Callable[[list[int]], bool]
    ) -> None:
        """Read more of `target`. `should_stop` is given what will have been read afterwards."""
        start = len(self.tokens)
        # States are saved at these points, so a batch must end there.
        stops = [prompt.prefix_end] + ([] if self._llama.can_rewind else [prompt.content_end])
        end = min(start + BATCH, len(target), *(stop for stop in stops if stop > start))
        afterwards = target[:end]
        self._adapt(prompt)
        self._can_sample = self._llama.evaluate(target[start:end], lambda: should_stop(afterwards))
        if not self._can_sample:
            self._rewind(
                start if self._llama.can_rewind else self._checkpoint_by(start), force=True
            )
            return
        self.tokens = afterwards
        if end in stops and not self._llama.can_rewind:
            self._add_checkpoint(draft=end != prompt.prefix_end)
        if end == prompt.prefix_end:
            if not self._snapshots.has(prefix_name(self.tokens)):
                self._save(prefix_name(self.tokens))
            self._on_disk = end

    def can_guess(self, prompt: Prompt, target: list[int]) -> bool:
        """Whether one batch would read the rest of `target`, and its end could be taken back."""
        start = len(self.tokens)
        return self._llama.can_rewind and start >= max(prompt.prefix_end, len(target) - BATCH)

    def read_with_guess(
        self,
        prompt: Prompt,
        target: list[int],
        guess: list[int],
        is_right: Callable[[], bool],
        should_stop: Callable[[], bool],
    ) -> bool:
        """Reads `guess` in the same pass as the rest of `target`, which is much quicker than a pass
        of its own. It stays if `is_right`, which sees the logits from before it.
        """
        start = len(self.tokens)
        self._adapt(prompt)
        if not self._llama.evaluate(target[start:] + guess, should_stop, len(guess)):
            self._rewind(start, force=True)
            return False
        self.tokens = target + guess
        self._llama.swap_logits()
        if stays := is_right():
            self._llama.swap_logits()
        else:
            self._rewind(len(target))
        self._can_sample = True
        return stays

    def append(self, prompt: Prompt, token: int, adapter_strength: float = 1) -> None:
        self._adapt(prompt, adapter_strength)
        self._can_sample = self._llama.evaluate([token])
        self.tokens = [*self.tokens, token]

    def mark_sent(self, prompt: Prompt) -> None:
        """It is no longer a draft, so it may go to disk, and an edit or retry may return to it."""
        self._sent = len(self.tokens)
        if prompt.content_end in self._draft_checkpoints:
            self._draft_checkpoints.remove(prompt.content_end)

    def save_conversation(self) -> None:
        # Templates often rewrite the last reply. A model that cannot rewind is therefore saved
        # from before it, which is sure to start the next prompt.
        length = self._sent if self._llama.can_rewind else self._checkpoint_by(self._sent)
        if self._conversation and length - max(self._on_disk, len(self._prefix)) >= WORTH_SAVING:
            self._rewind(length)
            self._save(chat_name(self._conversation), spare=prefix_name(self._prefix))

    def forget(self, conversation: str) -> None:
        if conversation == self._conversation:
            self._conversation = ""
            self._rewind(self._reachable(shared_length(self.tokens, self._prefix)))

    def drop_if_wiped(self) -> bool:
        """Something was forgotten, and anything that has been read may hold it."""
        if is_wiped := self._snapshots.notices_wipe():
            self._conversation, self._prefix = "", []
            self._rewind(0, force=True)
        return is_wiped

    def _adapt(self, prompt: Prompt, strength: float = 1) -> None:
        """The bare model reads the prefix, as it did in training, so a task can share its start."""
        is_on = prompt.is_adapted and len(self.tokens) >= prompt.prefix_end
        self._llama.use_adapter(strength if is_on else 0)

    def _usable(self, snapshot: Snapshot, wanted: list[int]) -> int:
        shared = shared_length(snapshot.tokens, wanted)
        return shared if self._llama.can_rewind or shared == len(snapshot.tokens) else 0

    def _reachable(self, length: int) -> int:
        if self._llama.can_rewind or length == len(self.tokens):
            return length
        return self._checkpoint_by(length)

    def _checkpoint_by(self, length: int) -> int:
        return max((position for position in self._checkpoints if position <= length), default=0)

    def _rewind(self, length: int, *, force: bool = False) -> None:
        if length == len(self.tokens) and not force:
            return
        if length and not self._llama.can_rewind:
            self._llama.restore_checkpoint(self._checkpoints[length])
        self._llama.truncate(length)
        self.tokens, self._can_sample = self.tokens[:length], False
        self._on_disk, self._sent = min(self._on_disk, length), min(self._sent, length)
        self._checkpoints = {at: state for at, state in self._checkpoints.items() if at <= length}
        self._draft_checkpoints = [at for at in self._draft_checkpoints if at <= length]

    def _add_checkpoint(self, *, draft: bool) -> None:
        self._checkpoints[len(self.tokens)] = state = self._llama.checkpoint()
        if draft:
            self._draft_checkpoints.append(len(self.tokens))
        if len(self._draft_checkpoints) > DRAFT_CHECKPOINTS:
            self._checkpoints.pop(self._draft_checkpoints.pop(0), None)
        # The first is the prefix, which every conversation needs.
        while len(self._checkpoints) > max(3, CHECKPOINT_BYTES // len(state)):
            del self._checkpoints[sorted(self._checkpoints)[1]]

    def _load(self, snapshot: Snapshot) -> bool:
        self._rewind(0)
        if not self._snapshots.load(snapshot, self._llama.load_state):
            self._rewind(0, force=True)
            return False
        self.tokens, self._on_disk = snapshot.tokens, len(snapshot.tokens)
        if not self._llama.can_rewind:
            self._add_checkpoint(draft=False)
        return True

    def _save(self, name: str, spare: str = "") -> None:
        size = self._llama.state_bytes()
        self._snapshots.save(name, self.tokens, size, self._llama.save_state, spare)
        self._on_disk = len(self.tokens)
