"""The solver's demonstrations under traps, for a model or the local policy to imitate."""
