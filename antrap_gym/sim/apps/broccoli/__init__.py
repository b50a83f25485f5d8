"""Broccoli, the recipe book."""
