"""How long to wait after Telegram has failed."""

from sidekin.connectors.telegram.api import TelegramError

FIRST_SECONDS = 1.0
LONGEST_SECONDS = 60.0


class Backoff:
    def __init__(self) -> None:
        self.seconds = 0.0
        """Zero while all is well."""

    def after(self, error: TelegramError) -> float:
        """A refusal does not pass as soon as a lost connection does."""
        is_refusal = error.code not in (0, 429)
        doubled = max(FIRST_SECONDS, 2 * self.seconds)
        self.seconds = LONGEST_SECONDS if is_refusal else min(doubled, LONGEST_SECONDS)
        return error.retry_after or self.seconds
