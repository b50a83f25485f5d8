"""Tasks that use more than one app. Every module here has `TASKS`."""
