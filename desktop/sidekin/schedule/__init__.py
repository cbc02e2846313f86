"""When things are due: recurrence, reminders in plain words, and the ledger of runs."""
