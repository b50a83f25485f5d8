"""The policies that the local trainer can train."""
