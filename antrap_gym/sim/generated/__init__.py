"""The suite `generated`: a seed draws an app, its data and a goal, and one solver works every such app."""

GENERATED = "generated"
"""The name of the suite. It also stands for the app in a task's `apps`, which must hold for every seed."""
