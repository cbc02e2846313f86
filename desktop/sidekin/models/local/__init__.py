"""GGUF models, run by llama.cpp in a child process."""
