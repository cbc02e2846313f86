"""The Accounts tab of Settings."""
