"""The command line: thin shells over the public API."""

BAD_INPUT, INCOMPLETE = 2, 3
"""Exit statuses."""
