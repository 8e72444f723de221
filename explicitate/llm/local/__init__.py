"""Models in this process, on transformers and torch."""
