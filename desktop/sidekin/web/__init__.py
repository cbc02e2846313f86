"""Searching and reading the web, and never the user's own network unasked."""
