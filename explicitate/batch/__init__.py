"""Running a system over a file."""
