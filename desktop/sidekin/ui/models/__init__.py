"""Choosing a model, for the wizard and for Settings."""
