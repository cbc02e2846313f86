"""What Sidekin remembers: its notes, the index over them, and recall."""
