"""Where each program keeps what, and how that maps to a home."""
