"""Distilling what the user said into memory. The model proposes, and code decides."""
