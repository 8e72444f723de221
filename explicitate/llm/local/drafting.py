"""Guessing the next tokens from the text so far, for the model to verify in one pass.

A gloss repeats its evidence, and a reply the form of its examples. A wrong guess is dropped, so
guesses change only the number of passes.
"""

import numpy as np

_LONGEST_MATCH = 3


def draft(tokens: list[int], limit: int) -> list[int]:
    """What followed the latest, longest earlier occurrence of the last tokens."""
    if limit <= 0:
        return []
    text = np.array(tokens)
    ends, guess = np.arange(len(text) - 1), []
    for length in range(1, min(_LONGEST_MATCH, len(text)) + 1):
        ends = ends[ends >= length - 1]
        ends = ends[text[ends - length + 1] == text[-length]]
        if len(ends):
            # A longer match earns a longer guess.
            guess = tokens[ends[-1] + 1 :][: min(2**length - 1, limit)]
    return guess
