"""From text to edits: spot, candidates, need, link, word, check, place.

Each step takes values and returns new ones. None calls a language model: the agent asks it, and
hands its answers in.
"""
