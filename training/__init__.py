"""Trains the adapter of a small local model. See docs/training.md."""
