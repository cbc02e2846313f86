"""The Memory page: searching, browsing, correcting and forgetting what is remembered."""
