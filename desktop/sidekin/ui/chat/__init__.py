"""The conversation view that the tray popup and the main window share."""
