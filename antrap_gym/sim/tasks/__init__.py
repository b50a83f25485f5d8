"""What all tasks share: instances, checks, answers and the solver."""
