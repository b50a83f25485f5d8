"""Our stand-ins for real apps: one folder each, with its records, screens, skills and tasks."""
