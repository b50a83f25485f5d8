"""Built-in tasks that belong to no single app."""
