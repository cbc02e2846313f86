"""Reading what is in people's files: their text, a part at a time, and their tables."""
