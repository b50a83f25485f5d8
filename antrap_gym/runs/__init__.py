"""The run folder: its typed records, and writing and reading them."""
