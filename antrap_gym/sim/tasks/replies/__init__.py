"""Reading the words of a reply and of its question, for the checks in `answers`."""
