"""Word documents, in which edits are tracked changes with their sources in comments."""
