"""Look-up of the installed apps, their tasks, and devices."""
