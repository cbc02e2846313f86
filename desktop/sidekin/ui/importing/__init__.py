"""Importing, as the wizard and Settings both show it."""
