"""The open models: one for each profile in use, and at most one local model in memory."""

from sidekin.home.paths import Paths
from sidekin.home.secrets import Secrets
from sidekin.home.settings import LocalOptions, LocalProfile, Profile, SettingsFile
from sidekin.models.local.model import LocalModel
from sidekin.models.local.snapshots import remove_chat_snapshots
from sidekin.models.protocol import Model
from sidekin.models.remote.connect import open_remote


class ModelPool:
    def __init__(self, paths: Paths, settings: SettingsFile, secrets: Secrets) -> None:
        self._paths = paths
        self._settings = settings
        self._secrets = secrets
        self._open: dict[tuple[str, LocalOptions | None], Model] = {}

    async def get(self, profile: Profile) -> Model:
        options = self._settings.read().local if isinstance(profile, LocalProfile) else None
        key = (profile.model_dump_json(exclude={"name"}), options)
        if key not in self._open:
            self._open[key] = self._make(profile)
        model = self._open[key]
        if isinstance(model, LocalModel):
            for other in self._local_models():
                if other is not model and other.at_rest.is_set():
                    await other.close()
        return model

    async def rested(self) -> None:
        """Until no local model is at work. It takes every core, so any other load slows it."""
        for model in self._local_models():
            await model.at_rest.wait()

    async def forget_conversation(self, conversation_id: str) -> None:
        """A cache holds a conversation's text in another form, so it goes with it."""
        for model in self._local_models():
            await model.forget_conversation(conversation_id)
        remove_chat_snapshots(self._paths.cache, conversation_id)

    async def close(self) -> None:
        for model in list(self._open.values()):
            await model.close()

    def _local_models(self) -> list[LocalModel]:
        return [model for model in self._open.values() if isinstance(model, LocalModel)]

    def _make(self, profile: Profile) -> Model:
        if isinstance(profile, LocalProfile):
            return LocalModel(profile, self._settings.read().local, self._paths)
        secret_id = profile.secret_id

        async def get_key() -> str | None:
            return await self._secrets.get(secret_id) if secret_id else None

        return open_remote(profile, get_key)
