"""The sites. All that one shows follows from the edition, so a task can tell what its pages say."""
