"""Translators' own files, which come back with nothing changed but the edits."""
