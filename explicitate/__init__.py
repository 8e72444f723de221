"""Add the background that a translation's new readers lack."""
