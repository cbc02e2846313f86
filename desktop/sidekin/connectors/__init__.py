"""Other programs and services that give the agent tools."""
