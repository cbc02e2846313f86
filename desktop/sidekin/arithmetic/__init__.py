"""Exact sums and date arithmetic, so that no model has to guess them."""
