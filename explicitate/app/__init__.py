"""Thin shells over the public API."""
