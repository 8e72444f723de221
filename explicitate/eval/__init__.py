"""Measuring whether glosses help: Expected Wins on XQB, and ratings."""
