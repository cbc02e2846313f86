"""Builds Sidekin's installers with Briefcase. docs/packaging.md describes the steps."""
