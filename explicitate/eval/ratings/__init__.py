"""Intrinsic evaluation: was a gloss needed, is it right, does it fit."""
