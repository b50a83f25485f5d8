"""Tasks, the to-do list of tasks.org."""
