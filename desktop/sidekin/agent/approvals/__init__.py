"""What may happen unasked, asking for the rest, and the receipts afterwards."""
