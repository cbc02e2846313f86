"""Fitting in with the desktop: login, the hotkey, notifications, the clipboard and errors."""
