"""The small model that turns text into vectors, for search by meaning. It runs on llama.cpp."""
