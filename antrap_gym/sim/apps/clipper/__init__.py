"""Clipper."""
