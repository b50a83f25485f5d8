"""Requests as users make them, after VenusBench-Mobile (arXiv 2604.06182). A module with `TASKS` is a category."""
