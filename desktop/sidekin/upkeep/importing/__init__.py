"""Bringing in another agent's folder, a folder of skills, or an export of our own."""
