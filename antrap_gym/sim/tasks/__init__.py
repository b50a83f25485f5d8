"""Tasks, the shapes that they share, and the solver that follows from those shapes."""
