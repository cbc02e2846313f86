"""PowerPoint decks. `planning` decides what stands where, and `writer` draws it."""
