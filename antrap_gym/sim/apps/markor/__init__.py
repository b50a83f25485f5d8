"""Markor."""
