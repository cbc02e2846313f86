"""The loop, and the chat that runs on it."""
