"""The agent's tools: thin typed functions over the other packages, a file for each family."""
