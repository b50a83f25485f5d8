"""The suite `generated`: a seed draws an app, its data and a goal, and one solver works every such app."""
