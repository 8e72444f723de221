"""The data model, settings and errors that every other package shares."""
