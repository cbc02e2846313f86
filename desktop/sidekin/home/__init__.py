"""The agent's home on disk: paths, settings, secrets and the Markdown files."""
