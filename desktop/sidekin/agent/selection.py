"""Which model a conversation uses, and the rule that it never leaves the machine unasked."""

from dataclasses import replace

from sidekin.context.engine import ContextEngine
from sidekin.core.errors import Remedy, SidekinError
from sidekin.home.files import AgentFiles
from sidekin.home.settings import Profile, RemoteProfile, SettingsFile
from sidekin.models.pool import ModelPool
from sidekin.models.protocol import Model
from sidekin.store.conversations import ConversationStore


class ConsentNeededError(SidekinError):
    """Its text names what would leave. If the user agrees, call `switch` with `agreed`."""

    def __init__(self, profile: RemoteProfile) -> None:
        place = "Ollama's servers" if profile.is_relayed else profile.host
        super().__init__(
            f"Moving this chat to {profile.name} sends it to {place}, with its attachments, your "
            "profile, relevant memories, the assistant's instructions and the path of its folder."
        )
        self.profile = profile.name


class ModelSelection:
    def __init__(
        self, settings: SettingsFile, store: ConversationStore, pool: ModelPool, files: AgentFiles
    ) -> None:
        self.settings = settings
        self._store = store
        self._pool = pool
        self._files = files
        self._engines: dict[Model, ContextEngine] = {}

    def profile(self, conversation_id: str, chosen: str = "") -> Profile:
        """A stored conversation's own profile. A new one has `chosen`, or else the default."""
        settings = self.settings.read()
        if conversation := self._store.find(conversation_id):
            own = settings.profile(conversation.profile)
            return own or self._named(settings.default_profile)
        return self._named(chosen or settings.default_profile)

    def switch(self, conversation_id: str, name: str, *, agreed: bool = False) -> Profile:
        """Every run passes through here, so an edited or deleted profile cannot move a chat."""
        profile, conversation = self._named(name), self._store.get(conversation_id)
        leaves = not profile.on_this_machine
        allowed = agreed or conversation.may_leave_machine
        if isinstance(profile, RemoteProfile) and leaves and not allowed:
            raise ConsentNeededError(profile)
        switched = replace(conversation, profile=name, may_leave_machine=leaves)
        if switched != conversation:
            self._store.save(switched)
        return profile

    async def engine(self, profile: Profile) -> ContextEngine:
        model = await self._pool.get(profile)
        return self._engines.setdefault(model, ContextEngine(model, self._files))

    def _named(self, name: str) -> Profile:
        settings = self.settings.read()
        if profile := settings.profile(name):
            return profile
        if not settings.profiles:
            message = "No model is set up yet. Choose one in the app, or run `sidekin setup`."
        else:
            names = ", ".join(each.name for each in settings.profiles)
            message = f"There is no model profile named “{name}”. There are: {names}."
        raise SidekinError(message, Remedy.CHOOSE_MODEL)
