"""Typed functions that agents, and people, can call one at a time."""
