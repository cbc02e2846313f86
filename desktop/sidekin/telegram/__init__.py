"""Sidekin on a phone: an interface like the window, over a Telegram bot."""
