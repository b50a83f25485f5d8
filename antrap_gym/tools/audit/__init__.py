"""`antrap check`: evidence that a task can be solved, is judged rightly and can be read."""
