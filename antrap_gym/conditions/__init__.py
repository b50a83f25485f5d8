"""Conditions (traps with their arguments, and variants), and the instances held out for tests."""
