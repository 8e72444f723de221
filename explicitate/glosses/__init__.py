"""Wording a gloss from evidence, checking it, and fitting it into the sentence."""
