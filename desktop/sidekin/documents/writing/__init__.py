"""Making documents: Markdown is parsed once into blocks, and a writer for each type styles them."""
