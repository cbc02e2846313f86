"""What Sidekin keeps in SQLite."""
