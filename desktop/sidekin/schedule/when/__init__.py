"""The steps behind `phrases`: tidy the words, find their parts, then make a moment or a timing."""
