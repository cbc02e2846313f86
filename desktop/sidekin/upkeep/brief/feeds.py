"""The addresses of feeds. That of a paid or personal one holds its key, so the keyring has it."""

from contextlib import suppress

from sidekin.core.errors import SidekinError
from sidekin.core.masking import HIDDEN, mask
from sidekin.home.accounts.brief import MOST_FEEDS, BriefOptions
from sidekin.home.secrets import KeyringUnavailableError, Secrets
from sidekin.web.addresses import parse_address

OUT_OF_REACH = (
    "Its address is not in the system keyring, or the keyring is locked. Unlock it, or enter the "
    "address again under Settings, Accounts."
)


def clean_feeds(typed: list[str]) -> tuple[str, ...]:
    feeds: list[str] = []
    for each in filter(None, map(str.strip, typed)):
        if HIDDEN in each:  # Two of these may differ only in what is hidden.
            feeds.append(each)
        elif (url := parse_address(each).url) not in feeds:
            feeds.append(url)
    if len(feeds) > MOST_FEEDS:
        raise SidekinError(f"A brief can have up to {MOST_FEEDS} feeds.")
    return tuple(feeds)


async def with_whole_feeds(options: BriefOptions, secrets: Secrets) -> BriefOptions:
    """An address that the keyring does not give stays blanked out."""
    kept: list[str] = []
    if options.secret_id and any(HIDDEN in feed for feed in options.feeds):
        with suppress(KeyringUnavailableError):
            kept = (await secrets.get(options.secret_id)).splitlines()

    def whole(feed: str) -> str:
        fitting = (number for number, each in enumerate(kept) if mask(each, []) == feed)
        return feed if (number := next(fitting, None)) is None else kept.pop(number)

    return options.model_copy(update={"feeds": tuple(map(whole, options.feeds))})


async def with_keys_put_away(
    options: BriefOptions, before: BriefOptions, secrets: Secrets
) -> BriefOptions:
    """What may stand in the settings, in the place of `before`."""
    options = options.model_copy(update={"secret_id": before.secret_id})
    if options.feeds == before.feeds and all(mask(feed, []) == feed for feed in options.feeds):
        return options
    feeds = (await with_whole_feeds(options, secrets)).feeds
    if lost := next((feed for feed in feeds if HIDDEN in feed), ""):
        raise SidekinError(f"{lost} cannot be saved. {OUT_OF_REACH}")
    secret = "\n".join(feed for feed in feeds if mask(feed, []) != feed)
    shown = tuple(mask(feed, []) for feed in feeds)
    secret_id = await secrets.add(secret) if secret else None
    return options.model_copy(update={"feeds": shown, "secret_id": secret_id})
