"""PDF, set by typst. The text reaches it as data for a fixed template, and never as markup."""
