"""The Telegram bot: its account, and the Bot API."""
