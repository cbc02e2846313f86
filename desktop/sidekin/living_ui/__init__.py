"""Small apps that the user and the agent share: their specs, their data, and their server."""
