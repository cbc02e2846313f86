"""Forgetting: finding every trace of a phrase or a passage in the home, and removing it."""
