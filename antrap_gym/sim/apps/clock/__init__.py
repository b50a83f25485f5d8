"""Google's Clock."""
