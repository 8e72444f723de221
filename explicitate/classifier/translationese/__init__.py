"""Telling originals from translations, and training across the two (Yu et al., ACL 2022)."""
