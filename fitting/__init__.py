"""Fits the heads that ship in explicitate/llm/weights."""
