"""The user's files and shell: what may be reached, changing it, and undoing that."""
