"""Measurements on WikiExpl and PETra."""
