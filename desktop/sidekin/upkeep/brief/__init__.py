"""The morning brief. Code gathers and lays out the facts, and the model adds a few words."""
